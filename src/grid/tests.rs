use itertools::{Itertools, iproduct};

use super::*;

fn at(name: &str) -> Square {
    name.parse().unwrap()
}

fn drawn(rows: &str) -> Board {
    Board::new(Map::from_rows(&rows.replace(' ', "\n")).unwrap())
}

fn segment([x1, y1, x2, y2]: [f64; 4]) -> Segment {
    Segment(Point::from_squares(x1, y1), Point::from_squares(x2, y2))
}

fn walled(walls: &[[f64; 4]], doors: &[[f64; 4]]) -> Board {
    let mut map = Map::filled(8, 8, Terrain::Floor).unwrap();
    map.walls = walls.iter().copied().map(segment).collect();
    map.walls.extend(bridge_gaps(&map.walls));
    map.doors = doors.iter().map(|&leaf| Door { leaf: segment(leaf), fills: None, open: false }).collect();
    Board::new(map)
}

/// The squares of the best path, and its cost.
fn walk(board: &Board, diagonals: Diagonals, side: i32, from: &str, to: &str) -> Option<(String, u32)> {
    let toll = |body: Footprint| {
        Some(
            1 + u32::from(
                body.squares()
                    .any(|square| board.map().terrain_at(square).is_some_and(Terrain::is_difficult)),
            ),
        )
    };
    let walker =
        Walker { board, diagonals, body: Footprint::new(at(from), side), stride: Stride::Short, toll };
    let path = walker.path_to(at(to))?;
    Some((path.iter().map(|pace| pace.to).join(" "), path.iter().map(|pace| pace.cost.0).sum()))
}

#[test]
fn squares_are_named_like_spreadsheet_cells() {
    for (name, x, y) in [("A1", 0, 0), ("Z9", 25, 8), ("AA1", 26, 0), ("DA55", 104, 54)] {
        assert_eq!(at(&name.to_lowercase()), Square::new(x, y));
        assert_eq!(Square::new(x, y).to_string(), name);
    }
    for bad in ["", "A", "7", "A0", "2B", "AAAA1", "É1"] {
        assert!(bad.parse::<Square>().is_err(), "{bad}");
    }
}

#[test]
fn distance_is_between_the_nearest_squares() {
    let giant = Footprint::new(at("B2"), 3);
    assert_eq!(Diagonals::Equal.distance(giant, at("E5").into()), Feet(5));
    assert_eq!(Diagonals::Equal.distance(at("H8").into(), giant), Feet(20));
    assert_eq!(Diagonals::Alternating.distance(giant, at("H8").into()), Feet(30));
    assert_eq!(Diagonals::Alternating.distance(giant, at("C3").into()), Feet(0));
}

#[test]
fn equally_cheap_paths_take_the_straightest() {
    let board = walled(&[], &[]);
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A3", "E3"), Some(("B3 C3 D3 E3".into(), 20)));
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A1", "G3"), Some(("B1 C2 D2 E2 F3 G3".into(), 30)));
    assert_eq!(walk(&board, Diagonals::Alternating, 1, "A1", "D4"), Some(("B2 C3 D4".into(), 20)));
}

#[test]
fn a_detour_has_no_needless_zigzag() {
    let board = drawn("........ ....~~.. ....~~..");
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A1", "H3").unwrap().0, "B1 C1 D1 E1 F1 G2 H3");
}

#[test]
fn equally_cheap_paths_take_the_fewest_steps() {
    let board = drawn(".~~. .##. .... ");
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A1", "D2").unwrap(), ("B1 C1 D1 D2".into(), 30));
}

#[test]
fn no_step_cuts_a_corner() {
    assert_eq!(walk(&drawn(".# .."), Diagonals::Equal, 1, "A1", "B2"), Some(("A2 B2".into(), 10)));
    assert_eq!(walk(&drawn(".# #."), Diagonals::Equal, 1, "A1", "B2"), None);
    let nearly_on_the_corner = walled(&[[1.05, 1.0, 8.0, 1.0]], &[]);
    assert_eq!(nearly_on_the_corner.step(at("A1").into(), Direction::SouthEast), Step::Blocked);
}

#[test]
fn a_big_body_needs_a_wide_gap() {
    let board = drawn("..#.. ..... ..#.. ..#.. ..... .....");
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A1", "D1").unwrap().1, 20);
    assert_eq!(walk(&board, Diagonals::Equal, 2, "A1", "D1").unwrap().1, 55);
    assert!(!walled(&[[2.0, 0.0, 2.0, 2.0]], &[]).fits(Footprint::new(at("B1"), 2)));
    assert!(!board.fits(Footprint::new(at("E1"), 2)));
}

#[test]
fn a_closed_door_stops_steps_and_sight() {
    let mut board = drawn(".#. .+. .#.");
    let (west, east) = (at("A2").into(), at("C2").into());
    assert!(!board.in_sight(west, east));
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A2", "C2"), None);
    board.set_open(board.door_at(at("B2")).unwrap(), true);
    assert!(board.in_sight(west, east));
    assert_eq!(walk(&board, Diagonals::Equal, 1, "A2", "C2").unwrap().1, 10);
}

#[test]
fn a_door_that_straddles_two_squares_is_passable_once_open() {
    for (top, bottom) in [(2.5, 3.5), (2.62, 3.38), (2.55, 3.2)] {
        let board = walled(&[[4.0, 0.0, 4.0, top], [4.0, bottom, 4.0, 8.0]], &[[4.0, top, 4.0, bottom]]);
        assert_eq!(walk(&board, Diagonals::Equal, 1, "D3", "E3"), None);
        assert_eq!(walk(board.unlocked(), Diagonals::Equal, 1, "D3", "E3").unwrap().1, 5);
        assert_eq!(walk(board.unlocked(), Diagonals::Equal, 1, "E3", "D3").unwrap().1, 5);
        assert!(board.reaches_door(at("D3").into(), DoorId::new(0)));
        assert!(!board.reaches_door(at("B3").into(), DoorId::new(0)));
    }
}

#[test]
fn a_hairline_gap_leaks_no_sight() {
    let end_to_end = walled(&[[4.0, 0.0, 4.0, 3.48], [4.0, 3.53, 4.0, 8.0]], &[]);
    assert!(!end_to_end.in_sight(at("A4").into(), at("H4").into()));
    let end_to_middle = walled(&[[4.0, 3.55, 4.0, 8.0], [0.0, 3.47, 8.0, 3.47]], &[]);
    assert!(!end_to_middle.in_sight(at("A4").into(), at("H4").into()));
    let arrow_slit = walled(&[[4.0, 0.0, 4.0, 3.3], [4.0, 3.7, 4.0, 8.0]], &[]);
    assert!(arrow_slit.in_sight(at("A4").into(), at("H4").into()));
}

#[test]
fn a_wall_through_a_square_hides_all_of_it() {
    let board = walled(&[[3.3, 0.0, 3.3, 8.0]], &[]);
    assert!(!board.in_sight(at("C4").into(), at("D4").into()));
}

#[test]
fn sight_is_mutual_and_the_same_in_a_mirror() {
    let rows = "..#... .#.... ....#. #..... ...##.";
    let mirrored = rows.split(' ').map(|row| row.chars().rev().collect::<String>()).join(" ");
    let (board, mirror) = (drawn(rows), drawn(&mirrored));
    let flip = |square: Square| Square::new(5 - square.x, square.y).into();
    let floor = board.map().squares().filter(|&square| board.fits(square.into())).collect_vec();
    let mut hidden = 0;
    for (&a, &b) in iproduct!(&floor, &floor) {
        let seen = board.in_sight(a.into(), b.into());
        assert_eq!(seen, board.in_sight(b.into(), a.into()), "{a} {b}");
        assert_eq!(seen, mirror.in_sight(flip(a), flip(b)), "{a} {b}");
        hidden += usize::from(!seen);
    }
    assert!(hidden > 0);
}

#[test]
fn a_flight_keeps_its_angle_and_ends_at_a_wall_or_the_edge() {
    let board = walled(&[[0.0, 0.0, 0.0, 8.0]], &[]);
    let fly = |dx, dy, feet| {
        board.flight(at("D4").into(), Heading::new(dx, dy).unwrap(), Feet(feet), Diagonals::Equal)
    };
    assert_eq!(
        fly(2, 1, 20),
        Flight { squares: ["E5", "F5", "G6", "H6"].map(at).into(), end: FlightEnd::Spent }
    );
    assert_eq!(fly(-1, 0, 50).end, FlightEnd::Wall { left: Feet(35) });
    assert_eq!(fly(1, 0, 50).end, FlightEnd::OffTheEdge { left: Feet(30) });
}

#[test]
fn the_path_to_a_square_costs_the_least_that_it_can_be_reached_for() {
    let (board, mut dice) =
        (Board::new(Map::filled(9, 9, Terrain::Floor).unwrap()), crate::dice::Generator::new(1));
    for (_, diagonals, stride) in
        iproduct!(0..60, [Diagonals::Equal, Diagonals::Alternating], [Stride::Short, Stride::Long])
    {
        let tolls = [(); 81]
            .map(|()| [None, Some(2), Some(2), Some(1), Some(1), Some(1)][usize::from(dice.roll(6)) - 1]);
        let toll = |body: Footprint| tolls[board.map().index(body.origin)?];
        let walker = Walker { board: &board, diagonals, body: Square::new(1, 1).into(), stride, toll };
        for (square, least) in walker.reachable() {
            assert_eq!(walker.path_to(square).unwrap().iter().map(|pace| pace.cost).sum::<Feet>(), least);
        }
    }
}
