//! Time controls, and their classes.

use super::numbers::whole;

/// A time control's first period, in seconds.
///
/// ```
/// use pgn::{Speed, TimeControl};
///
/// let control = TimeControl::parse("90 min + 30 sec").unwrap();
/// assert_eq!((control.base, control.increment), (5400.0, 30.0));
/// assert_eq!(control.speed(), Speed::Classical);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    pub base: f64,
    pub increment: f64,
    /// How many moves it is for, unless that is all.
    pub moves: Option<u32>,
    /// Whether a delay or an hourglass hides the time that is used.
    pub hides_time: bool,
}

/// Lichess's classes, by the base time plus 40 increments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    UltraBullet,
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    pub const ALL: [Self; 6] = [
        Self::UltraBullet,
        Self::Bullet,
        Self::Blitz,
        Self::Rapid,
        Self::Classical,
        Self::Correspondence,
    ];

    pub const fn name(self) -> &'static str {
        ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"][self as usize]
    }
}

/// Longer spellings come before their own beginnings.
const UNITS: [(&[&str], f64); 4] = [
    (&["seconds", "second", "secs", "sec", "s", "''", "\"", "″", "”", "’’"], 1.0),
    (&["minutes", "minute", "mins", "min", "mn", "m", "'", "′", "’"], 60.0),
    (&["hours", "hour", "hrs", "hr", "h"], 3600.0),
    (&["days", "day"], 86_400.0),
];
/// Words after the times that change nothing.
const REMARKS: [&str; 8] =
    ["increment", "inc", "per move", "a move", "/move", "/ move", "from move 1", "from move one"];

#[inline]
fn number(text: &str) -> Option<f64> {
    if let Some(number) = whole(text.as_bytes()) {
        return Some(number as f64);
    }
    let is_plain = text.len() < 13 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    is_plain.then(|| text.parse().ok())?
}

/// What is left to read, in lower case.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn take(&mut self, choices: &[&str]) -> bool {
        let found = choices.iter().find_map(|choice| self.0.trim_start().strip_prefix(choice));
        found.map(|rest| self.0 = rest).is_some()
    }

    fn number(&mut self) -> Option<f64> {
        let text = self.0.trim_start();
        let length = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
        number(&text[..length]).inspect(|_| self.0 = &text[length..])
    }

    fn unit(&mut self) -> Option<f64> {
        UNITS.iter().find(|(names, _)| self.take(names)).map(|unit| unit.1).inspect(|_| {
            self.0 = self.0.strip_prefix('.').unwrap_or(self.0);
        })
    }

    /// Two digits after a colon, as a clock has them.
    fn sixtieths(&mut self) -> Option<f64> {
        let text = self.0.strip_prefix(':')?;
        let length = text.bytes().take_while(u8::is_ascii_digit).count();
        // Before a slash they count the moves of the next period.
        let fits = length == 2 && !text[2..].starts_with('/');
        let value = number(&text[..length]).filter(|&value| fits && value < 60.0);
        value.inspect(|_| self.0 = &text[2..])
    }

    /// The seconds of `5400`, `1:30:00` or `1h 30min`, and whether the text gave the unit.
    fn duration(&mut self) -> Option<(f64, bool)> {
        let first = self.number()?;
        if let Some(minutes) = self.sixtieths() {
            // With one colon it could be hours or minutes.
            return Some((first * 3600.0 + minutes * 60.0 + self.sixtieths()?, true));
        }
        let Some(mut unit) = self.unit() else { return Some((first, false)) };
        let mut seconds = first * unit;
        while let Some(more) = self.number() {
            unit = self.unit().filter(|&smaller| smaller < unit)?;
            seconds += more * unit;
        }
        Some((seconds, true))
    }

    /// The time of `40/5400`, of `5400/40`, or of a period with no count of moves.
    fn period(&mut self, moves: &mut Option<u32>) -> Option<(f64, bool)> {
        if self.take(&["g/", "g"]) {
            // The US notation, in minutes.
            return self
                .duration()
                .map(|(time, exact)| (if exact { time } else { time * 60.0 }, true));
        }
        let (first, exact) = self.duration()?;
        if self.take(&["/move", "/ move", "per move", "a move"]) {
            // A time for each move is no base time.
            return None;
        } else if !self.take(&["/"]) {
            return Some((first, exact));
        } else if exact {
            *moves = Some(self.number()? as u32);
            self.take(&["moves"]);
            return Some((first, true));
        }
        let (second, exact) = self.duration()?;
        let could_count_moves = !exact && first > second && (20.0..=60.0).contains(&second);
        if could_count_moves && first >= 600.0 {
            *moves = Some(second as u32);
            Some((first, false))
        } else if could_count_moves && first >= 60.0 {
            // `90/40` is as likely to be minutes for 40 moves.
            None
        } else {
            *moves = Some(first as u32);
            Some((second, exact))
        }
    }
}

impl TimeControl {
    /// Reads the standard's forms, such as `300+3`, `*180` and `40/5400+30:1800+30`, and looser ones
    /// that have one meaning.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (number(base), number(increment)) {
            (Some(base), Some(increment)) => {
                Some(Self { base, increment, moves: None, hides_time: false })
            }
            _ => Self::parse_next(&mut Rest(&text.to_lowercase())),
        }
    }

    /// Every period, if all can be read.
    pub fn periods(text: &str) -> Option<Vec<Self>> {
        let text = text.to_lowercase();
        let mut rest = Rest(&text);
        let mut periods = Vec::new();
        while !rest.0.trim().is_empty() {
            periods.push(Self::parse_next(&mut rest)?);
        }
        Some(periods)
    }

    fn parse_next(rest: &mut Rest) -> Option<Self> {
        let mut hides_time = rest.take(&["*"]);
        let mut moves = None;
        let (base, exact) = rest.period(&mut moves)?;
        let mut increment = 0.0;
        if rest.take(&["+", ";+", "; +", ";inc", "inc"]) {
            increment = rest.number()?;
            match rest.unit() {
                // In `15+10 sec` the base is hardly in seconds, and `+ 30 min` is another period.
                Some(unit) if unit != 1.0 || !exact => return None,
                _ => {}
            }
        } else if rest.take(&["d/", "d", ";d", "; d", ",d", ", d"]) {
            // A delay adds nothing to the clock.
            hides_time = rest.duration()?.0 > 0.0;
        }
        while rest.take(&REMARKS) {}
        (rest.0.trim().is_empty() || rest.take(&[":"])).then_some(Self {
            base,
            increment,
            moves,
            hides_time,
        })
    }

    pub fn speed(self) -> Speed {
        match self.base + 40.0 * self.increment {
            ..30.0 => Speed::UltraBullet,
            ..180.0 => Speed::Bullet,
            ..480.0 => Speed::Blitz,
            ..1500.0 => Speed::Rapid,
            ..21_600.0 => Speed::Classical,
            _ => Speed::Correspondence,
        }
    }

    /// Whether a clock could show so many seconds after the first move, even with gifts of time.
    /// Where it cannot, the control was most likely written in minutes.
    pub fn allows(self, first_clock: f64) -> bool {
        self.base == 0.0 || first_clock <= 10.0 * self.base + 2.0 * self.increment
    }
}
