//! How often something happened, and how far that can be trusted.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance {
    pub times: u64,
    pub out_of: u64,
}

impl Chance {
    /// From 0 to 1.
    pub fn share(self) -> f64 {
        self.times as f64 / self.out_of.max(1) as f64
    }

    /// Wilson's 95% interval, which stays honest about what has never happened.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (times, trials) = (self.times as f64, self.out_of as f64);
        let spread = Z * (times * (1.0 - self.share()) + Z * Z / 4.0).sqrt();
        [-spread, spread].map(|offset| ((times + Z * Z / 2.0 + offset) / (trials + Z * Z)).clamp(0.0, 1.0))
    }

    /// How far the interval reaches from the share, on its longer side.
    pub fn margin(self) -> f64 {
        let [low, high] = self.interval();
        (self.share() - low).max(high - self.share())
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1}% ± {:.1}", 100.0 * self.share(), 100.0 * self.margin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        let interval = |times, out_of| Chance { times, out_of }.interval().map(|end| (end * 1e4).round());
        assert_eq!(interval(50, 100), [4038.0, 5962.0]);
        assert_eq!(interval(0, 10), [0.0, 2775.0]);
        assert_eq!(interval(0, 0), [0.0, 10_000.0]);
        assert_eq!(Chance { times: 50, out_of: 100 }.to_string(), "50.0% ± 9.6");
    }
}
