//! How much each term counts, in every game alike. `tools/tune_engine.rs` tests a change.

use super::pair::Pair;

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = [$(($full:expr, $empty:expr)),*];)*) => {
        /// The weights of the evaluation, in centipawns unless they say otherwise.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Weights {
            $($(#[$doc])* pub(super) $name: [Pair; [$($full),*].len()],)*
        }

        impl Weights {
            /// Those that the engine plays with.
            pub const USUAL: Self = Self { $($name: [$(Pair($full, $empty)),*],)* };

            /// Each term's name and weights.
            pub fn terms(&mut self) -> Vec<(&'static str, &mut [Pair])> {
                vec![$((stringify!($name), &mut self.$name[..])),*]
            }
        }
    };
}

// A row of ten has a pair for each `Role`, and a row of four one for each tier of value.
weights! {
    /// The percentage of its value that a piece counts for.
    material = [
        (80, 110), (0, 0), (0, 0), (108, 105), (110, 108),
        (92, 112), (108, 112), (105, 95), (95, 90), (70, 110)
    ];
    /// A piece on its first rank.
    first_rank = [
        (0, 0), (25, -10), (20, 0), (-10, 0), (-15, 0),
        (5, 0), (0, 0), (0, 0), (0, 0), (0, 0)
    ];
    /// On its second.
    second_rank = [
        (0, 0), (10, 0), (-10, 0), (0, 0), (5, 0),
        (-5, 0), (3, 0), (0, 0), (0, 0), (0, 0)
    ];
    /// The share of the board that it has crossed.
    advance = [
        (10, 20), (-90, 30), (-100, 0), (20, 5), (0, 5),
        (25, 15), (-10, 30), (0, 0), (0, 0), (60, 60)
    ];
    /// How near it is to the middle rank.
    middle_rank = [
        (0, -5), (-20, 25), (0, 0), (20, 20), (8, 10),
        (-5, 0), (0, 15), (0, 0), (0, 0), (20, 20)
    ];
    /// How near it is to the middle file.
    middle_file = [
        (5, -5), (-60, 30), (30, 10), (15, 20), (3, 10),
        (18, 0), (0, 15), (25, 10), (15, 10), (20, 20)
    ];
    /// On an outer file.
    edge = [
        (-8, 0), (-20, -10), (0, 0), (-8, -5), (-5, -3),
        (-3, 0), (0, 0), (0, 0), (-10, -5), (-5, -5)
    ];
    /// The root of the number of its safe moves, as a share of the usual number.
    mobility = [
        (0, 0), (0, 0), (0, 0), (45, 55), (50, 65),
        (35, 75), (35, 80), (25, 25), (10, 10), (25, 25)
    ];
    /// How near it is to the other king.
    approach = [
        (0, 0), (0, 0), (0, 0), (20, 5), (5, 0),
        (15, 5), (25, 35), (5, 0), (0, 0), (70, 70)
    ];
    /// How near it is to its own.
    escort = [
        (10, 15), (0, 0), (0, 0), (15, 5), (10, 0),
        (0, 0), (0, 0), (0, 10), (15, 10), (0, 0)
    ];
    /// On a file with no pawn of its side.
    half_open_file = [
        (0, 0), (-25, 0), (0, 0), (0, 0), (0, 0),
        (14, 8), (2, 5), (0, 0), (0, 0), (0, 0)
    ];
    /// On one with no pawn at all.
    open_file = [
        (0, 0), (-20, 0), (0, 0), (0, 0), (0, 0),
        (20, 0), (-3, 5), (0, 0), (0, 0), (0, 0)
    ];
    /// Guarded by a pawn, in the far half, where no pawn can attack it.
    outpost = [(25, 15), (28, 15), (15, 8), (0, 0)];
    /// A piece that would attack the king but for a piece between, or but for the lack of one, or
    /// but for a second.
    aimed = [(15, 12), (50, 20), (20, 5)];
    /// Two pieces of a kind that keeps to one shade, on different shades.
    both_shades = [(25, 50)];
    /// Having the move.
    tempo = [(16, 10)];

    /// A pawn in the centre of the board.
    central_pawn = [(28, -5)];
    /// One with no fellow on the files beside it, with one in its way, and that none can come to
    /// guard.
    weak_pawn = [(-7, -10), (-10, -18), (-6, -6)];
    /// One that another guards, and one that stands beside another. Then both by the square of
    /// their advance.
    linked_pawn = [(8, 5), (4, 1), (25, 35), (45, 55)];
    /// One that no pawn can stop, by its steps to promotion.
    passed = [(90, 130), (40, 85), (10, 45), (-5, 22), (-5, 10)];
    /// For such a pawn when it is near: a piece in its way, a safe next step, and each step that
    /// its king and the other are from it.
    passed_detail = [(-12, -35), (10, 45), (0, -14), (0, 26)];
    /// One that the king cannot catch, and that has no other piece to fear.
    runaway = [(0, 300)];

    /// A piece that a cheaper one attacks, by the attacker's tier.
    threat = [(50, 35), (40, 25), (45, 20)];
    /// A pawn, and any other piece, that is attacked and not guarded.
    loose = [(6, 22), (25, 20)];
    /// A pawn next to its king and in front of it, and one that is a rank further.
    shelter = [(15, 0), (9, 0)];

    /// The danger to a king, which counts by its square: from each piece that attacks the squares
    /// around it.
    attacker = [
        (0, 0), (0, 0), (0, 0), (22, 5), (16, 5),
        (18, 5), (22, 20), (22, 12), (0, 0), (22, 18)
    ];
    /// From a check on a square that is not guarded.
    safe_check = [(20, 10), (55, 15), (60, 15), (42, 25)];
    /// From each attack around it, each such square that only it guards, each that it can flee to,
    /// and to begin with.
    exposure = [(7, 3), (18, 6), (-3, -2), (-5, -5)];
    /// From each piece in a pocket, each kind that can be dropped with a safe check, and each empty
    /// square beside it.
    drop_danger = [(10, 0), (30, 0), (8, 0)];
    /// From each piece beside it that is attacked, where captures explode.
    blast_danger = [(90, 90)];
    /// The percentage of the danger that counts with drops, where checks are counted, and for a
    /// confined king.
    danger_share = [(130, 100), (200, 250), (100, 130)];

    /// With drops: the percentage of a piece's value that is added in a pocket, and what else is.
    pocket = [(5, 0), (20, 0)];
    /// With drops: what is added to a piece's value.
    drop_material = [
        (20, 0), (0, 0), (0, 0), (0, 0), (-10, 0),
        (0, 0), (0, 0), (0, 0), (0, 0), (0, 0)
    ];
    /// Having given a check, by the checks that are left to give.
    checks = [(480, 400), (170, 140), (80, 70)];
    /// The piece that is nearest to the goal, by its steps.
    goal = [(450, 550), (240, 300), (130, 170), (60, 90), (25, 40)];
    /// Each step that it is from the goal, and each step of a race that no check can hinder.
    goal_step = [(-10, -15), (-110, -110)];
    /// Where the aim is to lose one's pieces: each piece, and each square that one can go to.
    giveaway = [(-25, -25), (8, 8)];
}
