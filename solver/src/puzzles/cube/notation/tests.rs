use proptest::prelude::*;

use super::super::held::HeldCube;
use super::super::state::Cube;
use super::*;
use crate::input::MAX_NESTING;
use crate::input::moves::MAX_MOVES;

#[test]
fn every_spelling_is_read() {
    for (text, expected) in [
        ("R’ U′ F` Li D3 B- R´ U‘", "R' U' F' L' D' B' R' U'"),
        ("R1 R2' R'2 R3' R²", "R R2 R2 R R2"),
        ("f+ r- u+ F+ L−", "F R' U F L'"),
        ("r Rw2 u' M E2 S' x Y2 z'", "Rw Rw2 Uw' M E2 S' x y2 z'"),
        ("R2F2R'B RUR'U'", "R2 F2 R' B R U R' U'"),
        ("(R U)2 (R U)' (F)2' (RU)*2", "R U R U U' R' F' F' R U R U"),
        ("[R, U] [F: D2] [R U]", "R U R' U' F D2 F' R U"),
        ("[F: [R, U]]'", "F U R U' R' F'"),
        ("R // U\nF # (", "R F"),
        ("R U . F2 (3f*)", "R U F2"),
        ("R U (2q, 2f) // found", "R U"),
        ("R, U;\tF\u{a0}D\u{3000}Ｌ２", "R U F D L2"),
        ("\"R U'\"", "R U'"),
        ("'R U' F'", "R U' F"),
        ("'R U''", "R U'"),
        ("[\"R\", \"U'\"]", "R U'"),
        ("['R', \"U'\", 'F2']", "R U' F2"),
        ("(R, U, F)", "R U F"),
        ("(R U) x2", "R U x2"),
        ("3. R U", "R U"),
        ("warm-up: [F: R]", "F R F'"),
        ("Already solved (0 moves)", ""),
        ("()99999999999999999999999", ""),
    ] {
        assert_eq!(parse(text).map(|turns| format(&turns)).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_at_its_column() {
    for (text, column, says) in [
        ("L D 2 B", 5, "stands alone"),
        ("R ' U", 3, "stands alone"),
        ("R’ Q", 4, "`Q` is not a move"),
        ("R U''", 5, "`U''` is not a move"),
        ("2R U", 1, "starts with a number"),
        ("R22", 1, "not 1, 2 or 3"),
        ("R0", 1, "not 1, 2 or 3"),
        ("R\u{fffd}", 2, "not UTF-8"),
        ("m2", 1, "capitals"),
        ("RUF", 1, "put spaces"),
        ("R2UUUUUUUUURRRRRRRRR", 1, "bare letters"),
        ("f+ r2", 4, "ambiguous"),
        ("(R U)x2", 6, "count or a rotation"),
        ("(R U) x3", 6, "count or a rotation"),
        ("(R U)(3)", 7, "not a move"),
        ("(R U) (3)", 8, "not a move"),
        ("R U\" F", 4, "closes nothing"),
        ("R” U”", 2, "closes nothing"),
        ("[r] U", 1, "rotation or a wide turn"),
        ("(R U", 1, "never closed"),
        ("R U)", 4, "no bracket open"),
        ("(R U]", 5, "expected `)`"),
        ("[R, U, F]", 6, "expected `]`"),
        ("[R, ]", 1, "both sides"),
        ("F: R", 2, "conjugate"),
        ("(R)0", 4, "at least 1"),
        ("R (2) U", 4, "not a move"),
        ("R / U", 3, "not a move"),
    ] {
        let error = parse(text).expect_err(text);
        assert!(error.message.contains(says), "{text}: {error}");
        assert_eq!(error.column, column, "{text}");
    }
}

#[test]
fn the_limits_are_met_before_memory_is() {
    let nested = |depth| format!("{}R{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(parse(&nested(MAX_NESTING)).unwrap().len(), 1);
    assert!(parse(&nested(100_000)).unwrap_err().message.contains("nest"));

    assert_eq!(parse("(R U)500000").unwrap().len(), MAX_MOVES);
    let doubling = format!("{}R{}", "[".repeat(60), ", U]".repeat(60));
    for text in [&doubling, "(R U)500001", "(R)99999999999999999999999", "((R)9999)9999"] {
        assert!(parse(text).unwrap_err().message.contains("limit of 1000000 moves"), "{text}");
    }
}

fn turns() -> impl Strategy<Value = Vec<Turn>> {
    prop::collection::vec(prop::sample::select(Turn::all().collect::<Vec<_>>()), 1..30)
}

fn cube_after(text: &str) -> Cube {
    HeldCube::SOLVED.after(&parse(text).unwrap()).cube
}

proptest! {
    #![proptest_config(crate::seeded_cases(256))]

    #[test]
    fn written_moves_read_back(turns in turns()) {
        prop_assert_eq!(parse(&format(&turns)), Ok(turns));
    }

    #[test]
    fn a_primed_group_undoes_the_group(turns in turns()) {
        let moves = format(&turns);
        let undone = HeldCube::SOLVED.after(&parse(&format!("{moves} ({moves})'")).unwrap());
        prop_assert_eq!(undone, HeldCube::SOLVED);
    }

    #[test]
    fn cubes_form_a_group(a in turns(), b in turns(), c in turns()) {
        let [a, b, c] = [a, b, c].map(|turns| cube_after(&format(&turns)));
        prop_assert_eq!(a.then(&b).then(&c), a.then(&b.then(&c)));
        prop_assert_eq!(a.then(&a.inverse()), Cube::SOLVED);
        prop_assert_eq!(Cube::SOLVED.then(&a), a);
        prop_assert!(a.is_solvable());
    }

    #[test]
    fn no_text_panics(text in r#"[RUrMxwi0-9'’"\[\]():,./*+ é２-]{0,24}"#) {
        if let Err(error) = parse(&text) {
            prop_assert!(error.column <= text.chars().count());
        }
    }
}
