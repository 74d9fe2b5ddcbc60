//! `extends`.

use std::time::Duration;

use tickwood::{Library, Mocks, Status, Tree};

use super::{archetype, first, library, load, tree};
use crate::types::Npc;

fn guard() -> String {
    let keys = "<Key name='sight' default='12' min='4' max='40' description='In metres'/><Key name='speed' default='1'/>";
    tree("Guard", keys, "<Sequence><Pace speed='{sight}'/><Pace speed='{speed}'/></Sequence>")
}

#[test]
fn an_archetype_has_the_nodes_and_keys_of_its_base_with_its_own_parts_on_top() {
    let sniper =
        archetype("Sniper", "Guard", "<Key name='sight' default='40'/><Key name='scope' default='8'/>");
    let elite = archetype("Main", "Sniper", "\n<Key name='sight' max='90'/><Key name='speed' default='2'/>");
    let library = library(&format!("{}{sniper}{elite}<BehaviorTree ID='Twin' extends='Guard'/>", guard()));
    let [guard, twin, elite] = ["Guard", "Twin", "Main"].map(|id| library.tree::<Npc>(id).unwrap());
    assert_eq!((elite.id(), elite.to_string()), ("Main", guard.to_string()));
    assert_eq!(["sight", "speed", "scope"].map(|key| first(&elite, key)), [Some(40.0), Some(2.0), Some(8.0)]);
    assert_eq!([&guard, &twin].map(|tree| first(tree, "sight")), [Some(12.0); 2]);
    let sight = elite.declarations().next().unwrap();
    let parts = [sight.default(), sight.min(), sight.max(), sight.description(), sight.type_name()];
    assert_eq!(parts, [Some("40"), Some("4"), Some("90"), Some("In metres"), None]);
    assert_eq!(library.check(), []);
}

#[test]
fn an_archetype_can_be_called_and_can_extend_a_tree_of_another_file() {
    let mut library = Library::new();
    let nodes =
        "<root BTCPP_format='4'><BehaviorTree ID='Walk'><SubTree ID='Step' size='{speed}'/></BehaviorTree>
        <BehaviorTree ID='Step'><Script code='@moved := size'/></BehaviorTree></root>";
    // The base's calls are looked up from the base's own file.
    let own = format!(
        "{}<BehaviorTree ID='Main'><SubTree ID='Run'/></BehaviorTree><BehaviorTree ID='Step'><AlwaysFailure/></BehaviorTree>",
        archetype("Run", "Walk", "<Key name='speed' default='6'/>")
    );
    library.add_xml("groot.xml", nodes).unwrap().add_xml("tuning.xml", &own).unwrap();
    let mut agent = library.tree::<Npc>("Main").unwrap().spawn(0);
    assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Success);
    assert_eq!(agent.get("moved"), Ok(Some(6)));
}

#[test]
fn being_extended_is_no_use_when_the_main_tree_is_chosen() {
    let mut library = Library::new();
    library.add_xml("npc.xml", &(guard() + &archetype("Sniper", "Guard", ""))).unwrap();
    assert!(library.main_id().unwrap_err().to_string().contains("no single main one"));
}

#[test]
fn an_agent_keeps_running_when_it_is_moved_to_an_archetype() {
    let base = tree("Main", "<Key name='sight' default='12'/>", "<Sleep duration='2s'/>");
    let library = library(&(base + &archetype("Sniper", "Main", "<Key name='sight' default='40'/>")));
    let mut agent = library.tree::<Npc>("Main").unwrap().spawn(0);
    agent.tick(&mut (), Duration::ZERO);
    agent.reload(&library.tree("Sniper").unwrap(), &mut ());
    assert_eq!(
        (agent.tick(&mut (), Duration::from_secs(2)), agent.get("sight")),
        (Status::Success, Ok(Some(40)))
    );
}

#[test]
fn a_slip_in_an_inherited_name_is_a_warning() {
    let found = load(&(guard() + &archetype("Main", "Guard", "<Key name='sigth' default='40'/>"))).warnings();
    assert!(matches!(&found[..], [only] if only.help() == Some("did you mean `sight`?")), "{found:?}");
    assert_eq!(found[0].edits().len(), 1);
}

#[test]
fn extends_beside_a_top_node_is_ignored_with_a_warning() {
    for keys in ["", "<Keys><Key name='own'/></Keys>"] {
        let tree = load(&format!(
            "{}<BehaviorTree ID='Main' extends='Guard'>{keys}<AlwaysFailure/></BehaviorTree>",
            guard()
        ));
        assert_eq!(tree.to_string(), "AlwaysFailure");
        assert!(tree.keys().all(|key| key == "own"));
        let found = tree.warnings();
        assert!(
            matches!(&found[..], [only] if only.message().starts_with("`extends` is ignored")),
            "{found:?}"
        );
    }
}

#[test]
fn keys_stays_the_games_node_where_it_is_alone_or_not_first() {
    #[derive(serde::Deserialize)]
    enum Jailer {
        Keys,
    }
    for nodes in ["<Keys/>", "<Keys><Key name='a'/></Keys><Keys/>", "<Non><Keys/></Non>"] {
        let tree = Tree::<Jailer>::from_xml(&format!("<BehaviorTree>{nodes}</BehaviorTree>")).unwrap();
        assert_eq!((tree.leaves().count(), tree.warnings()), (1, vec![]));
    }
    let library = library(&tree("Main", "<Key name='brass'/>", ""));
    let tree = Mocks::new().tree(&library, "Main").unwrap();
    assert_eq!(tree.nodes().map(|node| node.label()).collect::<Vec<_>>(), ["Keys", "brass"]);
    assert_eq!(tree.warnings()[0].name(), Some("name-clash"));
}

#[test]
fn a_long_line_of_archetypes_is_refused_at_its_limit() {
    let line = |length: usize| {
        let links = (0..length).map(|step| archetype(&format!("T{}", step + 1), &format!("T{step}"), ""));
        library(&(tree("T0", "", "<AlwaysSuccess/>") + &links.collect::<String>()))
            .tree::<Npc>(&format!("T{length}"))
    };
    assert!(line(128).is_ok());
    assert!(line(129).unwrap_err().to_string().contains("more than 128 trees extend one another"));
}
