//! Writing X-FEN, with a variant's pockets and checks as python-chess writes them, and makruk's
//! count as Fairy-Stockfish does.

use std::array::from_fn;

use crate::rules::Rules;
use crate::types::{Ascii, Bitboard, Color, Piece, Position, Size, Square, Wing};

/// A board with its pockets takes at most 128 letters, 120 marks, 9 slashes and 2 brackets, and the
/// other fields 42 characters. The rest is room to write a whole word.
pub type Fen = Ascii<312>;

impl Fen {
    /// The pieces on the board, without any pockets.
    pub fn placement(&self) -> &str {
        self.as_str().split([' ', '[']).next().unwrap_or_default()
    }

    pub fn castling(&self) -> &str {
        self.as_str().split(' ').nth(2).unwrap_or_default()
    }

    pub fn without_counters(&self) -> &str {
        self.as_str().rsplitn(3, ' ').last().unwrap_or_default()
    }
}

/// How a rank of eight files is written, given which of them are occupied.
#[derive(Clone, Copy)]
struct Template {
    /// The text with only its digits, the first in the low byte.
    digits: u64,
    length: u8,
    /// By file: the bit of the text at which its piece goes.
    places: [u8; 8],
}

static TEMPLATES: [Template; 256] = {
    let mut all = [Template { digits: 0, length: 0, places: [0; 8] }; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let occupied = index / 8;
        let file = index % 8;
        let template = &mut all[occupied];
        if occupied >> file & 1 == 1 {
            template.places[file] = 8 * template.length;
            template.length += 1;
        } else if file > 0 && occupied >> (file - 1) & 1 == 0 {
            template.digits += 1 << (8 * (template.length - 1));
        } else {
            template.digits |= (b'1' as u64) << (8 * template.length);
            template.length += 1;
        }
        index += 1;
    }
    all
};

const fn word([a, b, c]: [u8; 3]) -> u64 {
    u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0])
}

/// Writes a full board, given the text and length of each rank from the first.
#[inline]
fn write_ranks(ranks: &[(u64, u8); 8], fen: &mut Fen) {
    fen.push_words(ranks.iter().rev().copied(), b'/');
    fen.truncate(fen.as_bytes().len() - 1);
}

/// Writes a number of empty squares, if there are any.
#[inline]
fn write_gap(squares: u8, fen: &mut Fen) {
    fen.push_if(squares > 9, b'1');
    fen.push_if(squares > 0, b'0' + squares % 10);
}

impl Position {
    /// The position as X-FEN, with an en passant square only if the capture is legal.
    pub fn fen(&self, rules: &Rules) -> Fen {
        let mut fen = Fen::EMPTY;
        if rules.has_pockets() {
            self.write_placement::<true>(rules, &mut fen);
            self.write_pockets(rules, &mut fen);
        } else if rules.size() == Size::FULL {
            write_ranks(&from_fn(|rank| self.rank_text(rank)), &mut fen);
        } else {
            self.write_placement::<false>(rules, &mut fen);
        }
        self.write_state(rules, &mut fen);
        fen
    }

    /// Gives `take` the FEN of each position. Where they follow each other in a game, only the ranks
    /// that a move has changed are worked out again.
    pub fn fens(rules: &Rules, line: &[Self], mut take: impl FnMut(&Fen)) {
        if rules.has_pockets() || rules.size() != Size::FULL {
            return line.iter().for_each(|position| take(&position.fen(rules)));
        }
        let Some(mut last) = line.first() else { return };
        let mut ranks = from_fn(|rank| last.rank_text(rank));
        let mut fen = Fen::EMPTY;
        for position in line {
            let mut changed = position.mailbox.differences::<u64>(&last.mailbox);
            // Two at a time, since whether a move keeps to its rank cannot be predicted.
            while let Some((low, high)) = changed.first().zip(changed.last()) {
                for rank in [low.rank(), high.rank()] {
                    ranks[usize::from(rank)] = position.rank_text(rank.into());
                    changed &= !Bitboard::rank(rank);
                }
            }
            fen.truncate(0);
            write_ranks(&ranks, &mut fen);
            position.write_state(rules, &mut fen);
            take(&fen);
            last = position;
        }
    }

    /// All the fields after the first.
    #[inline]
    fn write_state(&self, rules: &Rules, fen: &mut Fen) {
        fen.push_word(if self.turn.is_white() { word(*b" w ") } else { word(*b" b ") }, 3);
        if self.castling().is_empty() {
            fen.push(b'-');
        } else if !self.chess960 && !rules.general {
            let mut field = 0;
            let mut length = 0;
            for (corner, letter) in [(7, b'K'), (0, b'Q'), (63, b'k'), (56, b'q')] {
                let has = self.boards.castling.0 >> corner & 1;
                field |= (has * u64::from(letter)) << (8 * length);
                length += has;
            }
            fen.push_word(field, length as usize);
        } else {
            for color in Color::ALL {
                self.write_rights(rules, color, fen);
            }
        }
        fen.push(b' ');
        if self.count_limit > 0 {
            fen.push_number(self.count_limit.into());
        } else {
            fen.push_if(self.en_passant_marks().is_empty(), b'-');
        }
        for square in self.en_passant_marks() {
            fen.extend(square.name().as_bytes());
        }
        if let Some(winning) = rules.laws.checks_to_win {
            let [white, black] = Color::ALL.map(|side| b'0' + winning - self.checks_given(side));
            fen.extend(&[b' ', white, b'+', black]);
        }
        for number in [self.halfmove_clock, self.fullmove_number] {
            fen.push(b' ');
            fen.push_number(number);
        }
    }

    /// The FEN, but in standard chess with a square just passed even if no pawn may take there.
    /// Verdicts and Polyglot's key heed that square.
    pub fn fen_with_passed(&self, rules: &Rules) -> String {
        let fen = self.fen(rules);
        let mut fields: Vec<String> = fen.as_str().split(' ').map(Into::into).collect();
        if let Some(passed) = self.passed.filter(|_| rules.is_standard()) {
            fields[3] = passed.to_string();
        }
        fields.join(" ")
    }

    /// The text and length of a rank, with no branch on where its pieces stand.
    #[inline]
    fn rank_text(&self, rank: usize) -> (u64, u8) {
        let occupied = self.boards.occupied().0.to_le_bytes()[rank];
        let Template { digits, length, places } = &TEMPLATES[usize::from(occupied)];
        let placed = self.mailbox.0[0].as_chunks::<8>().0[rank].iter().zip(places);
        (
            placed.fold(*digits, |text, (&symbol, place)| text | u64::from(symbol) << (place % 64)),
            *length,
        )
    }

    #[inline]
    fn write_placement<const PROMOTED: bool>(&self, rules: &Rules, fen: &mut Fen) {
        let files = rules.size().files();
        for rank in (0..rules.size().ranks()).rev() {
            let mut next_file = 0;
            for square in self.occupied() & Bitboard::rank(rank) {
                write_gap(square.file() - next_file, fen);
                fen.push(self.piece_at(square).map_or(b'?', Piece::symbol));
                if PROMOTED {
                    fen.push_if(self.promoted().contains(square), b'~');
                }
                next_file = square.file() + 1;
            }
            write_gap(files - next_file, fen);
            fen.push_if(rank > 0, b'/');
        }
    }

    fn write_pockets(&self, rules: &Rules, fen: &mut Fen) {
        fen.push(b'[');
        for color in Color::ALL {
            for piece in rules.letters().iter().rev().map(|letter| letter.of(color)) {
                for _ in 0..self.pockets.count(piece) {
                    fen.push(piece.symbol());
                }
            }
        }
        fen.push(b']');
    }

    /// K and Q stand for the outermost rooks. An inner one goes by its file.
    fn write_rights(&self, rules: &Rules, color: Color, fen: &mut Fen) {
        for (wing, outermost) in [(Wing::King, b'K'), (Wing::Queen, b'Q')] {
            let Some(rook) = self.castling_right(color, wing) else { continue };
            let is_inner =
                |rook: Square| (self.castling_rooks(&rules.laws, color) & wing.beside(rook)).any();
            let upper =
                if self.chess960 && is_inner(rook) { b'A' + rook.file() } else { outermost };
            fen.push(if color.is_white() { upper } else { upper.to_ascii_lowercase() });
        }
    }
}
