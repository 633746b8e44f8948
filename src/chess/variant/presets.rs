//! The built-in games, each as what it changes in chess.

use crate::rules::{Counting, Laws, Limits, Preset, Worth, Zone};
use crate::types::{Letters, Size};

/// The start of standard chess.
pub const STARTING_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

const fn size(files: i128, ranks: i128) -> Size {
    Size::new(files, ranks).unwrap()
}

const CHESS: Preset = Preset {
    name: "chess",
    tag: "Standard",
    aliases: &["normal", "classical", "fromposition"],
    laws: Laws::CHESS,
    size: Size::FULL,
    kinds: &[],
    without: Letters::NONE,
    promotions: "qrbn",
    start: STARTING_FEN,
    is_xiangqi: false,
};

const SINGLE_STEP: Laws = Laws { double_step: false, ..Laws::CHESS };

const CAPABLANCA: Preset = Preset {
    name: "capablanca",
    tag: "Capablanca",
    aliases: &["capablancas"],
    size: size(10, 8),
    kinds: &[("archbishop", "a", "BN", 8.0), ("chancellor", "c", "RN", 8.5)],
    promotions: "qcarbn",
    start: "rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1",
    ..CHESS
};

const MINIXIANGQI_LAWS: Laws = Laws {
    facing_kings: false,
    pawns: Letters::NONE,
    castling: false,
    stalemate: Worth::Loss,
    perpetual_check: true,
    ..Laws::CHESS
};

/// Standard chess is the first.
pub static PRESETS: [Preset; 18] = [
    CHESS,
    Preset {
        name: "crazyhouse",
        tag: "Crazyhouse",
        aliases: &["house", "zh"],
        laws: Laws { drops: true, move_rule: None, ..Laws::CHESS },
        ..CHESS
    },
    Preset {
        name: "atomic",
        tag: "Atomic",
        aliases: &["atom"],
        laws: Laws { explosions: true, ..Laws::CHESS },
        ..CHESS
    },
    Preset {
        name: "antichess",
        tag: "Antichess",
        aliases: &["anti", "giveaway"],
        laws: Laws {
            royal: Letters::NONE,
            must_capture: true,
            castling: false,
            stalemate: Worth::Win,
            extinction: Letters::ANY,
            extinction_result: Worth::Win,
            ..Laws::CHESS
        },
        promotions: "qrbnk",
        start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
        ..CHESS
    },
    Preset {
        name: "horde",
        tag: "Horde",
        aliases: &[],
        laws: Laws { horde: true, extinction: Letters::ANY, ..Laws::CHESS },
        start: "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1",
        ..CHESS
    },
    Preset {
        name: "kingofthehill",
        tag: "King of the Hill",
        aliases: &["koth"],
        laws: Laws { goal: Zone::Center, ..Laws::CHESS },
        ..CHESS
    },
    Preset {
        name: "threecheck",
        tag: "Three-check",
        aliases: &["3check"],
        laws: Laws { checks_to_win: Some(3), ..Laws::CHESS },
        ..CHESS
    },
    Preset {
        name: "racingkings",
        tag: "Racing Kings",
        aliases: &["racing", "race"],
        laws: Laws {
            checks: false,
            castling: false,
            goal: Zone::TopRank,
            goal_reply: true,
            ..Laws::CHESS
        },
        start: "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1",
        ..CHESS
    },
    Preset {
        name: "gardner",
        tag: "Gardner",
        aliases: &["gardnermini", "gardnersmini"],
        laws: SINGLE_STEP,
        size: size(5, 5),
        start: "rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1",
        ..CHESS
    },
    Preset {
        name: "losalamos",
        tag: "Los Alamos",
        aliases: &[],
        laws: SINGLE_STEP,
        size: size(6, 6),
        promotions: "qrn",
        start: "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1",
        ..CHESS
    },
    Preset {
        name: "shatranj",
        tag: "Shatranj",
        aliases: &[],
        laws: Laws {
            castling: false,
            stalemate: Worth::Loss,
            move_rule: Some(70),
            bare_king: true,
            ..SINGLE_STEP
        },
        kinds: &[("alfil", "b", "A", 1.25), ("ferz", "q", "F", 1.75)],
        promotions: "q",
        start: "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w - - 0 1",
        ..CHESS
    },
    CAPABLANCA,
    Preset {
        name: "gothic",
        tag: "Gothic",
        aliases: &[],
        start: "rnbqckabnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNBQCKABNR w KQkq - 0 1",
        ..CAPABLANCA
    },
    Preset {
        name: "grand",
        tag: "Grand",
        aliases: &[],
        laws: Laws {
            promotion_zone: Zone::LastRanks(3),
            promotion_optional: true,
            promotion_limits: Limits::NONE
                .and(b'q', 1)
                .and(b'c', 1)
                .and(b'a', 1)
                .and(b'r', 2)
                .and(b'b', 2)
                .and(b'n', 2),
            castling: false,
            ..Laws::CHESS
        },
        size: size(10, 10),
        kinds: &[CAPABLANCA.kinds[0], CAPABLANCA.kinds[1], ("pawn", "p", "mfWcfFi3mfW", 1.0)],
        start: "r8r/1nbqkcabn1/pppppppppp/10/10/10/10/PPPPPPPPPP/1NBQKCABN1/R8R w - - 0 1",
        ..CAPABLANCA
    },
    Preset {
        name: "makruk",
        tag: "Makruk",
        aliases: &["thai"],
        laws: Laws {
            promotion_zone: Zone::LastRanks(3),
            castling: false,
            move_rule: None,
            counting: Some(Counting::Makruk),
            ..SINGLE_STEP
        },
        kinds: &[("met", "m", "F", 1.75), ("khon", "s", "FfW", 2.5)],
        without: Letters::new(b"bq"),
        promotions: "m",
        start: "rnsmksnr/8/pppppppp/8/8/PPPPPPPP/8/RNSKMSNR w - - 0 1",
        ..CHESS
    },
    Preset {
        name: "extinction",
        tag: "Extinction",
        aliases: &[],
        laws: Laws { royal: Letters::NONE, extinction: Letters::new(b"pnbrqk"), ..Laws::CHESS },
        kinds: &[("king", "k", "K", 3.5)],
        promotions: "qrbnk",
        ..CHESS
    },
    Preset {
        name: "xiangqi",
        tag: "Xiangqi",
        aliases: &["chinese", "象棋", "中国象棋", "中國象棋"],
        laws: Laws { perpetual_chase: true, ..MINIXIANGQI_LAWS },
        size: size(9, 10),
        kinds: &[
            ("soldier", "p", "fW<a6-i10>sW", 1.0),
            ("horse", "n", "nN", 4.0),
            ("elephant", "b", "{a1-i5}nA", 2.0),
            ("chariot", "r", "R", 9.0),
            ("general", "k", "{d1-f3}W", 0.0),
            ("advisor", "a", "{d1-f3}F", 2.0),
            ("cannon", "c", "mRcpR", 4.5),
        ],
        without: Letters::new(b"q"),
        promotions: "",
        start: "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1",
        is_xiangqi: true,
    },
    Preset {
        name: "minixiangqi",
        tag: "Minixiangqi",
        aliases: &[],
        laws: MINIXIANGQI_LAWS,
        size: size(7, 7),
        kinds: &[
            ("soldier", "p", "fsW", 2.0),
            ("horse", "n", "nN", 4.0),
            ("chariot", "r", "R", 9.0),
            ("general", "k", "{c1-e3}W", 0.0),
            ("cannon", "c", "mRcpR", 4.5),
        ],
        without: Letters::new(b"bq"),
        promotions: "",
        start: "rcnkncr/p1ppp1p/7/7/7/P1PPP1P/RCNKNCR w - - 0 1",
        is_xiangqi: true,
    },
];
