//! Grammars as the paper's authors wrote them, and as version 0.1 had them.

use std::fs;

use clap::Parser;
use evolver::grammar::Grammar;
use evolver::platformer::Mario;
use evolver::run::{Checkpoint, Job, grammar_text};
use evolver::search::{Problem, check_grammar};
use indicatif::ProgressBar;
use mario::generator::Recipe;

#[test]
fn a_grammar_in_the_authors_style_gives_trees_that_load() {
    let bnf = r#"
<Plan> ::= '<Behavior\>\n<Node Type=\"Sequence\" \>' [2:4]<Leaf> <Extra> '</Node\></Behavior\>'
<Leaf> ::= '<Node Type="Condition" Name="IsPushableUpBack" /\>'
<Extra> ::= | '<Node Type="Action" Name="GetPathToClosestPotCannon" /\>'
"#;
    let grammar: Grammar = bnf.parse().unwrap();
    check_grammar(&Mario, &grammar).unwrap();
    for (codons, leaves) in [([4, 0, 0], 3), ([4, 1, 0], 4), ([3, 0, 0], 2)] {
        let player = Mario.load(&grammar.text(&grammar.map(&codons).unwrap())).unwrap();
        assert_eq!(player.tree().leaves().count(), leaves);
    }
}

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    job: Job,
}

#[test]
fn a_run_goes_on_with_the_built_in_grammar_that_it_began_with() {
    let earlier_grammars = concat!(env!("CARGO_MANIFEST_DIR"), "/grammars/0.1");
    for file in fs::read_dir(earlier_grammars).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (levels, out) = (folder.path().join("levels"), folder.path().join("out"));
        fs::create_dir(&levels).unwrap();
        fs::write(levels.join("1.txt"), Recipe::new(1).generate().unwrap().to_string()).unwrap();
        let run = |grammar: &str, evaluations: u64| {
            let options = "run --population 2 --regime single --max-depth 20 --playoff 1 --no-pictures";
            let mut job = Options::parse_from(options.split(' ')).job;
            (job.grammar, job.out, job.test_levels) =
                (grammar.into(), Some(out.clone()), Some(levels.clone()));
            job.settings.evaluations = evaluations;
            job.run(&ProgressBar::hidden()).unwrap()
        };

        let begun = run(file.to_str().unwrap(), 2);
        let mut checkpoint = Checkpoint::load(&out.join(Checkpoint::FILE)).unwrap().unwrap();
        checkpoint.setup.grammar = name.into();
        checkpoint.save(&out.join(Checkpoint::FILE)).unwrap();
        let resumed = run(name, 4);

        assert_eq!((&resumed.history[..2], resumed.history.len()), (&begun.history[..], 3));
        let today: Grammar = grammar_text(name).unwrap().parse().unwrap();
        assert_ne!(resumed.setup.grammar_checksum, today.checksum(), "{name}");
    }
}
