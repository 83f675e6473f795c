//! A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and its view.
//! As it stands it knows a little about Plant, and plays any other game at random.

use crate::{random, Turn};

/// Chooses one of `turn.actions`. Print notes with `eprintln!`.
pub fn act(turn: &Turn) -> &str {
    turn.actions.iter().max_by_key(|action| (worth(turn, action), random())).unwrap()
}

/// In Plant an action is a crop and a square, as in "corn a1". Corn scores most, and a field that is covered is lost.
fn worth(turn: &Turn, action: &str) -> i32 {
    let (crop, square) = action.split_once(' ').unwrap_or_default();
    let covering = match turn.facts.get(&format!("board.{square}.owner")) {
        None => 0,
        owner if owner == turn.facts.get("seat") => -2,
        _ => 2,
    };
    covering + i32::from(crop == "corn")
}
