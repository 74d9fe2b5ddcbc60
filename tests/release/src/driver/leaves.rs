//! The game's leaves and its composite. They note every call in the transcript, which is their world.

use serde::{Deserialize, Serialize};

use super::api::{Children, In, InOut, Leaf, Out, SaveTypes, Status, Step, Tick, Turn};
use crate::transcript::{Topic, Transcript};

/// A type of the game's own, which saves must carry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bag {
    wares: Vec<String>,
    weight: f32,
}

pub fn save_types() -> SaveTypes {
    SaveTypes::new().with::<Bag>("bag")
}

/// A `script` has one letter for each call, over and over. `S`, `F` and `R` are results.
#[derive(Deserialize)]
pub enum Npc {
    Act {
        script: String,
        get: Option<In<i64>>,
        put: Option<Out<i64>>,
    },
    /// Draws its result.
    Roll {
        sides: u8,
    },
    Pack {
        bag: InOut<Bag>,
        ware: In<String>,
    },
    /// Its script also has `0` and `1` to tick a child, `a` and `b` to halt one, and `!` for a fault.
    Conduct {
        script: String,
        #[expect(dead_code, reason = "it makes this a composite")]
        children: Children,
    },
}

/// The position is in the node's memory, which outlasts a run, so that saves must carry it.
fn next_letter(script: &str, tick: &mut Tick) -> u8 {
    let position = tick.memory::<usize>();
    *position += 1;
    script.as_bytes()[(*position - 1) % script.len()]
}

fn status_of(letter: u8) -> Status {
    match letter {
        b'S' => Status::Success,
        b'F' => Status::Failure,
        _ => Status::Running,
    }
}

fn note_call(transcript: &mut Transcript, tick: &mut Tick, deed: &str) {
    *tick.state::<u32>() += 1;
    let call = *tick.state::<u32>();
    let times = [tick.dt(), tick.elapsed(), tick.clock()];
    transcript.note(Topic::Call, format!("{deed}; call {call}, first {}, times {times:?}", tick.is_first()));
}

impl Leaf<Transcript> for Npc {
    fn tick(&self, transcript: &mut Transcript, tick: &mut Tick) -> Status {
        let (deed, status) = match self {
            Npc::Act { script, get, put } => {
                let status = status_of(next_letter(script, tick));
                let read = get.as_ref().map(|port| tick.get(port));
                if let Some(port) = put {
                    let value = *tick.memory::<usize>() % 3;
                    tick.set(port, value as i64);
                }
                (format!("Act {script} read {read:?}"), status)
            }
            Npc::Roll { sides } => {
                let throw = tick.random_below((*sides).into());
                (format!("Roll threw {throw} and {}", tick.random()), status_of(b"SFR"[throw % 3]))
            }
            Npc::Pack { bag, ware } => {
                let mut packed = tick.get(bag).unwrap_or_default();
                packed.wares.extend(tick.get(ware));
                packed.wares.truncate(3);
                packed.weight += 0.1;
                let deed = format!("Pack made {packed:?}");
                tick.set(bag, packed);
                (deed, Status::Success)
            }
            Npc::Conduct { .. } => unreachable!("a composite is stepped"),
        };
        note_call(transcript, tick, &format!("{deed}: {status:?}"));
        status
    }

    fn halt(&self, transcript: &mut Transcript, tick: &mut Tick) {
        note_call(transcript, tick, "halt");
    }

    fn learn(&self, transcript: &mut Transcript, tick: &mut Tick) {
        note_call(transcript, tick, "learn");
    }

    fn step(&self, transcript: &mut Transcript, tick: &mut Tick, turn: Turn) -> Step {
        let Npc::Conduct { script, .. } = self else { unreachable!("a leaf is ticked") };
        let step = match next_letter(script, tick) {
            digit @ b'0'..=b'1' => Step::Tick((digit - b'0').into()),
            letter @ b'a'..=b'b' => Step::Halt((letter - b'a').into()),
            b'!' => Step::Fault("scripted"),
            letter => Step::Return(status_of(letter)),
        };
        note_call(transcript, tick, &format!("Conduct {script} after {turn:?}: {step:?}"));
        step
    }
}
