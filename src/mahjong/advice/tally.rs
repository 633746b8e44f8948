//! Sums over worlds. They are whole numbers, so the order of the worlds does not matter.

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: usize,
    sum: i128,
    squares: u128,
}

impl Tally {
    pub fn add(&mut self, points: i128) {
        self.count += 1;
        self.sum += points;
        self.squares = self.squares.saturating_add(points.unsigned_abs().saturating_pow(2));
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    pub fn squares(&self) -> f64 {
        self.squares as f64
    }

    /// The standard error of the mean.
    pub fn error(&self) -> f64 {
        let count = self.count as f64;
        let mean = self.mean();
        let spread = (self.squares() / count - mean * mean).max(0.0);
        if self.count > 1 { (spread / (count - 1.0)).sqrt() } else { f64::INFINITY }
    }
}
