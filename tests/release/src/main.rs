//! Plays the same games on version 0.1 and on today's code, and fails if they differ.

mod cases;
mod compare;
mod corrections;
mod files;
mod project;
mod released;
mod today;
mod transcript;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use cases::Case;
use compare::Findings;
use files::Encoding;
use transcript::{Fallible, Transcript};

const SEEDS: Range<u64> = 0..1500;
/// Reports are slow to compare, so only one case in so many has them.
const REPORT_INTERVAL: u64 = 5;

/// Leaves that a palette of the driver's game must refuse, each for another reason.
const UNSOUND_LEAVES: [&str; 7] = [
    "<Dance/>",
    "<Act/>",
    "<Act script='S' speed='1'/>",
    "<Act script='S' get='many'/>",
    "<Roll sides='300'/>",
    "<Roll sides='2'><AlwaysSuccess/></Roll>",
    "<Conduct script='0S'/>",
];

fn main() -> ExitCode {
    let problems = find_problems().unwrap_or_else(|error| vec![error.to_string()]);
    if problems.is_empty() {
        return ExitCode::SUCCESS;
    }
    for problem in problems {
        eprintln!("\nerror: {problem}");
    }
    eprintln!("\nIf the release's result was wrong, add an entry to tests/release/src/corrections.rs.");
    eprintln!("To compare one tree again, run: tests/release/run quick SEED");
    ExitCode::FAILURE
}

fn find_problems() -> Fallible<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let palette = folder.path().join("palette.xml");
    released::write_palette(&palette)?;
    let mut findings = Findings::default();
    if let Some(seed) = std::env::args().nth(1) {
        let case = Case::new(seed.parse().map_err(|_| format!("`{seed}` is not a seed"))?);
        compare_case(&case, folder.path(), &palette, &mut findings)?;
        return Ok(findings.report());
    }

    let mut missing_kinds = BTreeSet::from_iter(project::released_kinds()?);
    for case in SEEDS.map(Case::new) {
        for kind in released::kinds_in(&case.xml).map_err(|error| format!("seed {}: {error}", case.seed))? {
            missing_kinds.remove(&kind);
        }
        compare_case(&case, folder.path(), &palette, &mut findings)?;
    }
    for leaf in UNSOUND_LEAVES {
        compare_palette(&palette, leaf, &format!("<BehaviorTree>{leaf}</BehaviorTree>"), &mut findings);
    }
    compare_public_files(&mut findings)?;

    let mut problems = findings.report();
    problems.extend(missing_kinds.iter().map(|kind| format!("no generated tree has a `{kind}`")));
    problems.extend(project::lost_api()?);
    problems.extend(project::unfounded_corrections()?);
    Ok(problems)
}

fn compare_case(case: &Case, folder: &Path, palette: &Path, findings: &mut Findings) -> Fallible<()> {
    let origin = format!("seed {}", case.seed);
    let (xml, edited_xml) = (&case.xml, &case.edited_xml);
    let both_files = &format!("{xml}edited to:\n{edited_xml}");
    let mut compare = |check, xml: &str, released: &Transcript, today: Transcript| {
        findings.compare(check, &origin, xml, [released, &today]);
    };

    compare("runs", xml, &released::play(case), today::play(case));
    compare("unobserved runs", xml, &released::play_unobserved(case), today::play_unobserved(case));
    compare("reloads", both_files, &released::reload(case), today::reload(case));

    let encoding = if case.seed.is_multiple_of(2) { Encoding::Json } else { Encoding::Postcard };
    let saved = released::save(case, encoding)?;
    let resumed = released::resume(case, &saved, xml);
    compare("released saves", xml, &resumed, today::resume(case, &saved, xml));
    let on_edited = released::resume(case, &saved, edited_xml);
    compare(
        "released saves on edited trees",
        both_files,
        &on_edited,
        today::resume(case, &saved, edited_xml),
    );
    let resumed_today = match today::save(case, encoding) {
        Ok(saved_today) => today::resume(case, &saved_today, xml),
        Err(error) => Transcript::of(|_| Err(error)),
    };
    compare("today's saves", xml, &resumed, resumed_today);

    if case.seed.is_multiple_of(REPORT_INTERVAL) {
        released::write_reports(case, folder)?;
        let reports = released::read_reports(case, folder);
        compare("profiles and traces", xml, &reports, today::read_reports(case, folder));
        compare_palette(palette, &origin, xml, findings);
    }
    Ok(())
}

fn compare_palette(palette: &Path, origin: &str, xml: &str, findings: &mut Findings) {
    let transcripts = [&released::read_palette(palette, xml), &today::read_palette(palette, xml)];
    findings.compare("palettes", origin, xml, transcripts);
}

/// Every file of other projects that the release runs must still run, and in the same way.
fn compare_public_files(findings: &mut Findings) -> Fallible<()> {
    let folder = project::root().join("../shared/trees");
    if !folder.exists() {
        println!("public files: skipped, since there is no ../shared/trees");
        return Ok(());
    }
    // Each row has a file, and the files that hold its sub-trees.
    let needs = project::read(&folder.join("NEEDS.tsv"))?;
    for file in project::files_below(&folder, "xml")? {
        let name = file.strip_prefix(&folder)?.display().to_string();
        let needed = needs.lines().find_map(|row| row.strip_prefix(&format!("{name}\t"))?.split('\t').next());
        let siblings = needed.unwrap_or("-").split(';').filter(|sibling| *sibling != "-");
        let mut paths = vec![file.clone()];
        paths.extend(siblings.map(|sibling| folder.join(sibling)));

        let Ok(released) = released::play_file(&paths) else { continue };
        let today = today::play_file(&paths).unwrap_or_else(|error| Transcript::of(|_| Err(error)));
        findings.compare("public files", &name, &project::read(&file)?, [&released, &today]);
    }
    Ok(())
}
