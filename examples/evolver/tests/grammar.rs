//! Reading BNF, and mapping codons through it.

use evolver::grammar::Grammar;

const LIST: &str = "
# Words of a and b.
<Word> ::= '[' <Letters> <GEXOMarker> \"]\\n\"
<Letters> ::= <Letter> | <Letters> <Letter>   # left-recursive
<Letter> ::= <GEXOMarker> <Which>
<Which> ::= a | b
          | 'a'
";

fn text(bnf: &str, codons: &[u32]) -> Option<String> {
    let grammar: Grammar = bnf.parse().unwrap();
    grammar.map(codons).map(|derivation| grammar.text(&derivation))
}

#[test]
fn codons_choose_leftmost_and_single_productions_take_none() {
    let grammar: Grammar = LIST.parse().unwrap();
    let derivation = grammar.map(&[11, 8, 4, 3, 99]).unwrap();
    assert_eq!(grammar.pieces(&derivation), ["[", "b", "a", "]\n"]);
    assert_eq!(derivation.markers(), [2, 3, 4]);
    assert_eq!((derivation.used_codons(), derivation.blocks(), derivation.depth()), (4, 2, 5));
}

#[test]
fn a_genome_needs_a_spare_codon_and_never_wraps() {
    assert_eq!(text(LIST, &[0, 1, 0]).unwrap(), "[b]\n");
    assert_eq!(text(LIST, &[0, 1]), None);
    assert_eq!(text(LIST, &[]), None);
}

#[test]
fn productions_that_read_alike_give_one_derivation() {
    let grammar: Grammar = LIST.parse().unwrap();
    assert_eq!(grammar.map(&[0, 0, 0]), grammar.map(&[0, 2, 0]));
    assert_ne!(grammar.map(&[0, 0, 0]), grammar.map(&[0, 1, 0]));
}

#[test]
fn a_backslash_is_dropped_where_c_gives_it_no_meaning() {
    assert_eq!(text(r#"<A> ::= '<a b=\"c\"/\>\n\q\\\r'"#, &[0]).unwrap(), "<a b=\"c\"/>\nq\\\r");
    assert_eq!(text("<A> ::= 'one \\\nline'", &[0]).unwrap(), "one line");
}

#[test]
fn a_rule_may_begin_with_an_empty_production() {
    let bnf = "<A> ::= a <B> <C> z\n<B> ::=\n<C> ::= | c";
    assert_eq!(text(bnf, &[0, 0]).unwrap(), "az");
    assert_eq!(text(bnf, &[1, 0]).unwrap(), "acz");
}

#[test]
fn a_repeat_reads_its_codon_before_those_of_its_copies() {
    let letters = |start: &str, codons| text(&format!("<A> ::= {start}\n<L> ::= a | b"), codons);
    assert_eq!(letters("[2:4]<L> z", &[4, 1, 0, 1, 0]).unwrap(), "babz");
    assert_eq!(letters("[0:1]<L> [0:1] <L>", &[0, 1, 1, 0]).unwrap(), "b");
    assert_eq!(letters("[2]<L>", &[1, 0, 0]).unwrap(), "ba");
    assert_eq!(letters("[2:2]<L>", &[1, 0, 0, 0]).unwrap(), "aa");
    assert_eq!(letters("[2]'x\ny' [3]z", &[0]).unwrap(), "x\nyx\nyzzz");
}

#[test]
fn line_endings_and_comments_do_not_change_a_grammar() {
    let checksum = |bnf: &str| bnf.parse::<Grammar>().unwrap().checksum();
    let plain = "<A> ::= 'one\ntwo' | <A> x\n";
    for same in [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        format!("# title\n\n{plain}"),
        plain.replace(" | ", "|"),
    ] {
        assert_eq!(checksum(&same), checksum(plain), "{same:?}");
    }
    assert_ne!(checksum(&plain.replace('x', "y")), checksum(plain));
}

#[test]
fn a_bad_grammar_is_refused_with_its_line() {
    for (bnf, line, cause) in [
        ("", 1, "expected a rule"),
        ("\nMy grammar\n<A> ::= a", 2, "expected a rule"),
        ("<A> ::= <Block>\n\n<Block> ::= <blok>", 3, "<blok> is not defined; did you mean <Block>?"),
        ("<A> ::= a\n<A> ::= b", 2, "already defined on line 1"),
        ("<A> ::= <B>\n<B> ::= 'b\n<C> ::= 'c'", 2, "never closed"),
        ("<A> ::= <B>\n<B> := b", 2, "unexpected `:=`"),
        ("<A> ::= <B>\nB ::= b", 1, "<B> is not defined"),
        ("<A> ::= a\nB ::= b", 2, "`::=` must follow a rule's name"),
        ("<A> ::= ‘a’", 1, "straight quotes"),
        ("<A> ::= a\n | b\n |", 3, "empty production"),
        ("<A> ::=\n <Node Type=\"Root\">", 2, "XML goes between quotes"),
        ("<A> ::= '\\x41'", 1, "backslash"),
        ("<A> ::= a\n [3:1]a", 2, "the lower first"),
        ("<A> ::= [1:101]a", 1, "at most 100"),
        ("<A> ::= [1:3\n<B> ::= b", 1, "number of copies"),
        ("<A> ::= [2] | a", 1, "`[2]` must be followed by"),
        ("<A> ::= a\n | [2]<Bee>", 2, "<Bee> is not defined"),
        ("<A> ::= <B>\n<B> ::= [1:2]<B>", 2, "<B> can never end"),
        (
            &format!("<A> ::= {}", (0..200).map(|n| format!("[2]a{n} ")).collect::<String>()),
            1,
            "100 different",
        ),
        ("<A> ::= <B>\n<B> ::= <C>\n<C> ::= c <C> | <C> c", 3, "<C> can never end"),
        ("<A> ::= a\n<GEXOMarker> ::= b", 2, "built in"),
        (&format!("<A> ::= a\n{}", "| a".repeat(10_000)), 2, "more than 10000 productions"),
        (&" ".repeat(2 << 20), 1, "limit of 1 MiB"),
    ] {
        let error = bnf.parse::<Grammar>().unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{bnf:.80} gave {error}");
    }
}

#[test]
fn a_grammar_that_doubles_at_every_level_is_cut_short() {
    let rules: String = (0..60).map(|level| format!("<R{level}> ::= <R{0}> <R{0}>\n", level + 1)).collect();
    assert_eq!(text(&(rules + "<R60> ::= x"), &[0]), None);
}
