//! How much each term counts, in every game alike. `tools/tune_engine` tests a change.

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
            pub const USUAL: Self = Self { $($name: [$(Pair::new($full, $empty)),*],)* };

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
        (67, 86), (0, 0), (0, 0), (93, 96), (109, 108),
        (77, 100), (84, 105), (111, 87), (87, 85), (81, 108)
    ];
    /// A piece on its first rank.
    first_rank = [
        (0, 0), (25, -14), (28, 18), (-1, 7), (-16, -3),
        (4, 6), (-13, -7), (-1, -2), (-3, -3), (0, 0)
    ];
    /// On its second.
    second_rank = [
        (1, 7), (22, -1), (-5, -6), (2, 9), (4, -16),
        (-6, 16), (4, 0), (4, -4), (-8, -2), (0, 0)
    ];
    /// The share of the board that it has crossed.
    advance = [
        (51, 41), (-94, 48), (-102, -5), (17, -3), (-27, -1),
        (16, 21), (-24, 40), (-33, -4), (1, -3), (59, 58)
    ];
    /// How near it is to the middle rank.
    middle_rank = [
        (-41, -2), (-15, 15), (-6, -9), (35, 34), (11, 4),
        (-2, 1), (-15, 21), (10, 3), (2, -11), (25, 17)
    ];
    /// How near it is to the middle file.
    middle_file = [
        (-53, 30), (-84, 36), (39, 19), (35, 14), (6, 17),
        (24, -2), (-4, 10), (24, 9), (26, 30), (42, 20)
    ];
    /// On an outer file.
    edge = [
        (-22, 3), (-19, -14), (0, 0), (-3, 1), (5, -1),
        (-2, 2), (-3, 10), (7, -5), (3, -9), (-19, 2)
    ];
    /// On a file beside an outer one.
    beside_edge = [
        (-3, -5), (1, -2), (0, 0), (2, 4), (8, -11),
        (-2, 4), (-8, 8), (13, 7), (0, 0), (-22, -5)
    ];
    /// On one of the last two ranks.
    last_ranks = [
        (-22, 3), (-6, -3), (0, 0), (-28, -16), (-25, 9),
        (-6, 6), (-16, -2), (-2, -3), (0, 0), (-2, 1)
    ];
    /// How near it is to the centre.
    centre = [
        (34, -40), (-1, -12), (-2, -2), (-15, 4), (5, -2),
        (-11, 6), (-7, -1), (8, 6), (-1, -2), (-11, 3)
    ];
    /// How near it is to the middle file, on the first two ranks.
    back_middle = [
        (5, 6), (-24, 2), (13, 11), (-11, -1), (-8, 9),
        (-4, -3), (-13, 21), (11, 5), (14, 12), (0, 0)
    ];
    /// The same, times its advance.
    far_middle = [
        (12, -6), (-16, 7), (-6, -7), (-5, -16), (8, 3),
        (-4, -5), (-2, -13), (-2, -3), (-8, -7), (2, 0)
    ];
    /// On a square where such a piece starts.
    at_start = [
        (1, 7), (15, -12), (20, 18), (10, -1), (6, -11),
        (-4, -2), (-3, 11), (0, -4), (-3, -3), (3, 0)
    ];
    /// The share of the start's pawns that are on the board.
    among_pawns = [
        (0, 0), (0, 0), (0, 0), (83, 38), (52, 19),
        (23, -8), (-11, 32), (0, 0), (0, 0), (0, 0)
    ];
    /// The root of the number of its safe moves, as a share of the usual number.
    mobility = [
        (0, 0), (0, 0), (0, 0), (36, 36), (22, 55),
        (56, 50), (44, 66), (48, 37), (23, -3), (26, 24)
    ];
    /// Having no safe move, and less for each that it has.
    cramp = [
        (0, 0), (0, 0), (0, 0), (-6, -24), (-11, -18),
        (-4, -4), (-44, -1), (-7, -3), (-10, -4), (5, -3)
    ];
    /// Each safe move into the far half.
    far_moves = [
        (0, 0), (0, 0), (0, 0), (2, 6), (1, -3),
        (1, 0), (-1, 0), (-1, -1), (0, 0), (18, 0)
    ];
    /// How near it is to the other king.
    approach = [
        (9, -19), (0, 0), (0, 0), (13, -7), (41, -28),
        (15, -18), (49, 37), (-3, -2), (1, -4), (57, 65)
    ];
    /// How near it is to its own.
    escort = [
        (28, 10), (0, 0), (0, 0), (7, 23), (-6, 15),
        (-18, -14), (-2, -10), (8, 9), (28, 29), (-4, -8)
    ];
    /// On a file with no pawn of its side.
    half_open_file = [
        (0, 0), (-4, 5), (0, 0), (-5, 14), (-5, 11),
        (13, 8), (2, -3), (0, 0), (0, 0), (0, 0)
    ];
    /// On one with no pawn at all.
    open_file = [
        (0, 0), (-35, -8), (0, 0), (12, -23), (-1, -20),
        (6, 2), (-10, -1), (0, 0), (0, 0), (0, 0)
    ];
    /// Guarded by a pawn, in the far half, where no pawn can attack it.
    outpost = [
        (0, 0), (0, 0), (0, 0), (9, -3), (19, 12),
        (9, -3), (9, 6), (0, 0), (0, 0), (0, 0)
    ];
    /// A piece that would attack the king but for a piece between, or but for the lack of one, or
    /// but for a second.
    aimed = [(0, 7), (33, 2), (34, 29)];
    /// Two pieces of a kind that keeps to one shade, on different shades.
    both_shades = [(17, 49)];
    /// For such a piece: each pawn of its side on its shade, and each of those that is blocked.
    on_shade = [(-1, -4), (-4, -3)];
    /// A square that both attack and the other side does not hold. Then one on the middle files that it
    /// does not hold, in the near half and in the far half.
    control = [(3, -1), (1, 2), (0, -1)];
    /// Having the move.
    tempo = [(30, 24)];

    /// A pawn with no fellow on the files beside it, one with a fellow in its way, and one that none can
    /// come to guard. Then the first or the last with no pawn of the other side in its way.
    weak_pawn = [(-6, -5), (-10, -17), (-6, -3), (-7, 2)];
    /// One that is blocked. Then that, and having no pawn in its way, by the square of its advance.
    pawn_front = [(-5, -2), (6, 0), (3, 42)];
    /// One that another guards, and one that stands beside another. Then both by the square of
    /// their advance.
    linked_pawn = [(7, 2), (1, -4), (25, 39), (27, 62)];
    /// One that no pawn can stop, by its steps to promotion.
    passed = [(68, 133), (29, 70), (9, 26), (-7, 16), (-19, 1)];
    /// For such a pawn when it is near: a piece in its way, a safe next step, a safe path, a guard on its
    /// next step, a guard on itself, and each step that its king and the other are from it.
    passed_detail = [
        (-4, -33), (-10, 42), (-3, 51), (17, 50), (14, 10),
        (-9, -21), (-1, 20)
    ];
    /// One that is not on the middle files.
    outer_passed = [(1, 10)];
    /// One that the king cannot catch, and that has no other piece to fear.
    runaway = [(-2, 269)];

    /// A piece that a cheaper one attacks, by the attacker's tier.
    threat = [(57, 45), (57, 29), (74, 24), (0, 0)];
    /// An attack on a pawn that no pawn guards, and on any other such piece, by the attacker's tier.
    pawn_pressure = [(-10, -20), (-2, 3), (-9, 21), (1, 5)];
    piece_pressure = [(7, 8), (10, 29), (12, 24), (7, 10)];
    /// A pawn, and any other piece, that is attacked and not guarded. Then one that the king attacks, a
    /// piece that is not guarded, and one that has more attackers than guards.
    loose = [(20, 22), (25, 17), (18, 18), (4, 7), (17, 16)];
    /// A piece that a pawn can attack by a safe step.
    push_threat = [(9, 11)];
    /// The percentage of these threats that counts for the side to move.
    initiative = [(137, 128)];

    /// A pawn in front of its king, and one in front of the other, by the ranks between.
    shelter = [(9, -11), (2, 0), (4, -8), (4, -1)];
    storm = [(-5, -30), (-16, -15), (-6, -7), (-1, -11)];
    /// A file by the king with no pawn of its side, and one with no pawn at all.
    bare_file = [(-3, 8), (0, -15)];
    /// A right to castle.
    castling = [(16, -13)];

    /// The danger to a king, which counts by its square: from each piece that attacks the squares
    /// around it.
    attacker = [
        (0, 0), (0, 0), (0, 0), (20, 3), (10, 3),
        (12, -13), (10, 20), (8, 6), (0, 0), (14, 3)
    ];
    /// From a check on a square that is not guarded.
    safe_check = [(21, 10), (35, 16), (58, 17), (33, 38)];
    /// From any other check.
    other_check = [(11, -5), (6, 26), (6, -5), (10, -1)];
    /// From each attack around it, each such square that is ill guarded, each that it can flee to, each
    /// ill guarded one beside it that is attacked twice, and each that a light piece guards. Then from a
    /// piece of the top tier, from having the move, to begin with, and from each piece that is aimed at it.
    exposure = [
        (3, -1), (14, -1), (-6, 9), (17, 0), (-2, 5),
        (6, 34), (56, 22), (16, 7), (18, 15)
    ];
    /// From its shelter, in percent.
    shelter_share = [(-47, 12)];
    /// From each piece in a pocket, each kind that can be dropped with a safe check, and each empty
    /// square beside it.
    drop_danger = [(28, 0), (29, 0), (7, 0)];
    /// From each piece beside it that is attacked, where captures explode.
    blast_danger = [(90, 90)];
    /// The percentage of the danger that counts with drops, where checks are counted, and for a
    /// confined king.
    danger_share = [(166, 100), (200, 250), (153, 118)];

    /// The percentage of a lead that counts without the force to mate, by the leader's pawns from none.
    chances = [(21, 7), (55, 88), (90, 106), (94, 131)];
    /// And of that, where the sides' pieces keep to different shades, and where they are the only pieces.
    other_shade = [(93, 100), (81, 52)];

    /// With drops: the percentage of a piece's value that is added in a pocket, and what else is.
    pocket = [(-33, 0), (8, 0)];
    /// With drops: what is added to a piece's value.
    drop_material = [
        (-28, 0), (0, 0), (0, 0), (-85, 0), (-83, 0),
        (-38, 0), (-71, 0), (0, 0), (0, 0), (0, 0)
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
