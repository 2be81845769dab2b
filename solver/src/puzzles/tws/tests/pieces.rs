//! Lists of pieces, held to what each of their items means alone.

use super::super::pattern::Pattern;
use super::variant;
use crate::model::{Puzzle, Random, Settings, Surveyable};

const DEFINITION: &str = "Set A 4 2\nSolved\nEnd\nMove T\nA\n2 3 4 1\nEnd\n\
                          Move S\nA\n2 1 3 4\n1 0 0 0\nEnd\n";
const ITEMS: [&str; 9] = [
    "A:1",
    "A.place",
    "A.place:2-3",
    "A.twist",
    "A.twist:1",
    "A.twist:1-2",
    "A.twist:2-3",
    "A.twist:3-4",
    "A.twist:1,4",
];

#[test]
fn a_list_is_solved_just_when_each_of_its_items_is() {
    let only = |pieces: &str| {
        variant(DEFINITION, &Settings { only: Some(pieces.to_owned()), ..Settings::default() })
    };
    let (whole, mut random) = (variant(DEFINITION, &Settings::default()), Random::new(1));
    let positions: std::collections::HashSet<_> =
        (0..5000).map(|_| whole.random_state(&mut random)).collect();
    assert_eq!(positions.len(), 24 * 16);
    for _ in 0..200 {
        let items = [(); 3].map(|()| ITEMS[random.below(ITEMS.len())]);
        let (list, alone) = (only(&items.join(",")), items.map(only));
        for position in &positions {
            let is_solved = alone.iter().all(|item| item.is_goal(position));
            assert_eq!(list.is_goal(position), is_solved, "{items:?}");
        }
        let (target, definition) = (&list.model.target, &list.model.definition);
        assert_eq!(Pattern::parse(&target.name(definition), definition).as_ref(), Ok(target));
    }
}
