//! Speaks Showring's line protocol, and asks bot.rs for each move.

use std::collections::{hash_map::RandomState, HashMap};
use std::hash::{BuildHasher, Hasher};

mod bot;

#[derive(Default)]
pub struct Turn {
    /// The view, by paths such as "scores.0".
    pub facts: HashMap<String, String>,
    pub actions: Vec<String>,
    pub ms_left: u64,
}

pub fn random() -> u64 {
    RandomState::new().build_hasher().finish()
}

fn main() {
    println!("ready flat");
    let mut turn = Turn::default();
    for line in std::io::stdin().lines() {
        match line.unwrap().split_once(' ') {
            Some(("fact", rest)) => turn.facts.extend(rest.split_once(' ').map(|(k, v)| (k.into(), v.into()))),
            Some(("action", action)) => turn.actions.push(action.into()),
            Some(("go", ms)) => {
                turn.ms_left = ms.parse().unwrap();
                println!("{}", bot::act(&turn));
                turn = Turn::default();
            }
            _ => {}
        }
    }
}
