fn main() -> std::process::ExitCode {
    wargrid::cli::main()
}
