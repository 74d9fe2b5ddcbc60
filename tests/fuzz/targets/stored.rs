//! Stored profiles and traces: any JSON, and the frozen samples with damage. What opens is then shown.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde::Deserialize;
use serde_json::Value;
use tickwood::{HtmlReport, SavedProfile, Trace};
use tickwood_fuzz::damage;

const PROFILE: &str = include_str!("../../data/reports/profile-v1.json");
const TRACE: &str = include_str!("../../data/reports/trace-v1.json");

static SAMPLES: LazyLock<[Value; 2]> =
    LazyLock::new(|| [PROFILE, TRACE].map(|json| serde_json::from_str(json).unwrap()));
static BASELINE: LazyLock<SavedProfile> = LazyLock::new(|| serde_json::from_str(PROFILE).unwrap());

fn use_profile(profile: &SavedProfile) {
    _ = [profile.to_string(), profile.to_csv(), profile.to_lcov(), profile.to_svg()];
    _ = [profile.compare(&BASELINE, 1.0), BASELINE.compare(profile, 1.0)].map(|changes| changes.to_string());
    _ = HtmlReport::new(profile).baseline(&BASELINE, 1.0).to_string();
    let mut doubled = profile.clone();
    doubled.merge(profile).unwrap();
    for written in [profile.to_json(), doubled.to_json()] {
        assert_eq!(serde_json::from_str::<SavedProfile>(&written).unwrap().to_json(), written);
    }
}

fn use_trace(trace: &Trace) {
    let again: Trace = serde_json::from_str(&serde_json::to_string(trace).unwrap()).unwrap();
    assert_eq!(again.to_string(), trace.to_string());
    for (tick, address) in trace.tick_numbers().zip(["Whistle", "Shoot", "fight", "Patrol"]) {
        _ = trace.why(address, tick).map(|why| why.to_string()).map_err(|error| error.to_string());
    }
    _ = HtmlReport::new(&BASELINE).trace(trace).map(|report| report.to_string());
}

fn damaged_sample(choices: &mut Unstructured) -> Result<Value> {
    let sample = choices.choose(&*SAMPLES)?;
    let mut json = sample.clone();
    for _ in 0..choices.int_in_range(1..=6)? {
        damage(&mut json, sample, choices)?;
    }
    Ok(json)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let json = match bytes {
        [b'{', ..] => serde_json::from_slice(bytes).ok(),
        _ => damaged_sample(&mut Unstructured::new(bytes)).ok(),
    };
    let Some(json) = json else { return };
    _ = SavedProfile::deserialize(&json).inspect(use_profile);
    _ = Trace::deserialize(&json).inspect(use_trace);
});
