//! Old saves, after the game has renamed leaves and keys and its files have followed.

use tickwood::{Leaf, Library, Save, Squad, Status, Tick, Tree, Types};

use crate::actor::{Actor, Stage};
use crate::generate::{cases, check};
use crate::reload::{DT, drain, tree};

fn saved(body: &str, ticks: usize) -> (Save, Stage) {
    let (mut agent, mut stage) = (tree(body).spawn(1), Stage::default());
    (0..ticks).for_each(|_| _ = agent.tick(&mut stage, DT));
    drain(&mut stage);
    (agent.save(&Types::new()).unwrap(), stage)
}

fn next_tick(save: &Save, mut stage: Stage, body: &str) -> String {
    tree(body).restore(save, &Types::new()).unwrap().tick(&mut stage, DT);
    drain(&mut stage)
}

const SHOP: &str = r#"<Sequence><Pay script="S" put="{gold}"/><Walk script="R" get="{gold}"/></Sequence>"#;

#[test]
fn a_sequence_goes_on_at_its_renamed_leaf_with_its_renamed_key() {
    let (mut save, stage) = saved(SHOP, 1);
    let new = SHOP.replace("Walk", "Stroll").replace("gold", "coins");
    assert_eq!(next_tick(&save, stage.clone(), &new), "+Pay +Stroll:2");
    save.rename_leaf("Walk", "Amble").rename_leaf("Amble", "Stroll").rename_key("gold", "coins");
    assert!(save.lost_leaves(&tree(&new)).is_empty());
    assert_eq!(next_tick(&save, stage, &new), "Stroll:1");
}

#[test]
fn a_save_from_after_the_rename_stays_as_it_is() {
    let (save, _) = saved(SHOP, 1);
    let mut renamed = save.clone();
    renamed.rename_leaf("Run", "Walk").rename_key("money", "gold").rename_key("gold", "gold");
    assert_eq!(renamed, save);
}

#[test]
fn twins_keep_their_places_through_a_rename() {
    let old =
        r#"<Sequence><Walk script="SR"/><Pay script="S"/><Walk script="SR"/><Eat script="S"/></Sequence>"#;
    let (mut save, stage) = saved(old, 1);
    save.rename_leaf("Walk", "Stroll");
    assert_eq!(next_tick(&save, stage, &old.replace("Walk", "Stroll")), "Stroll +Eat");
}

#[test]
fn a_sub_trees_own_key_is_found_whether_it_was_renamed_or_not() {
    let old = format!(r#"<SubTree ID="Part"/><Part>{SHOP}"#);
    let (mut save, stage) = saved(&old, 1);
    save.rename_key("gold", "coins");
    assert_eq!(next_tick(&save, stage.clone(), &old), "Walk:1");
    assert_eq!(next_tick(&save, stage, &old.replace("gold", "coins")), "Walk:1");
}

#[test]
fn a_squads_key_is_renamed_with_or_without_its_sign() {
    let mut squad = Squad::new();
    squad.set("foe", 7).unwrap();
    let mut save = squad.save(&Types::new()).unwrap();
    save.rename_key("foe", "enemy").rename_key("$enemy", "$target");
    let squad = Squad::restore(&save, &Types::new()).unwrap();
    assert_eq!(["foe", "target"].map(|name| squad.get(name).unwrap()), [None, Some(7)]);
}

#[test]
fn on_random_trees_a_renamed_save_is_the_save_of_the_renamed_game() {
    check(300, cases(), |case| {
        let (old, types) = (case.tree(), Types::new());
        let xml = case.library().to_xml().unwrap().replace("<Act ", "<Perform ");
        let mut library = Library::new();
        library.declare_key("a").declare_key("b").declare_key("c").add_xml("new.xml", &xml).unwrap();
        let new = library.tree_with("Main", Actor::bind).unwrap();
        let mut games = [&old, &new].map(|tree| (tree.spawn(case.seed), Stage::default()));
        for step in &case.moves {
            let [mut before, after] = games.each_mut().map(|(agent, stage)| {
                step.play(agent, stage);
                agent.save(&types).unwrap()
            });
            let restored = new.restore(before.rename_leaf("Act", "Perform"), &types).unwrap();
            proptest::prop_assert_eq!(restored.save(&types).unwrap(), after);
        }
        Ok(())
    });
}

#[derive(serde::Deserialize)]
enum Shopper {
    Pay,
    Travel(Travel),
}

#[derive(serde::Deserialize)]
enum Travel {
    #[serde(alias = "Walk", alias = "Amble")]
    Stroll,
    Run,
}

impl Leaf<u32> for Shopper {
    fn tick(&self, paid: &mut u32, _: &mut Tick) -> Status {
        let Shopper::Travel(Travel::Stroll | Travel::Run) = self else {
            *paid += 1;
            return Status::Success;
        };
        Status::Running
    }
}

#[test]
fn a_leaf_is_the_same_under_each_of_its_aliases() {
    let shop = |leaf| {
        Tree::<Shopper>::from_xml(&format!(
            "<BehaviorTree><Sequence><Pay/><{leaf}/></Sequence></BehaviorTree>"
        ))
        .unwrap()
    };
    for (old, new, paid_again) in
        [("Walk", "Stroll", 0), ("Stroll", "Amble", 0), ("Amble", "Walk", 0), ("Walk", "Run", 1)]
    {
        let mut agent = shop(old).spawn(0);
        agent.tick(&mut 0, DT);
        let restored = shop(new).restore(&agent.save(&Types::new()).unwrap(), &Types::new()).unwrap();
        agent.reload(&shop(new), &mut 0);
        for mut agent in [agent, restored] {
            let mut paid = 0;
            agent.tick(&mut paid, DT);
            assert_eq!(paid, paid_again, "{old} to {new}");
        }
    }
}

#[test]
fn a_pending_event_follows_its_renamed_key() {
    let old = r#"<OnEvent key="{noise}"><Look script="S"/></OnEvent>"#;
    let mut agent = tree(old).spawn(0);
    agent.set("noise", 1).unwrap();
    let mut save = agent.save(&Types::new()).unwrap();
    save.rename_key("noise", "sound");
    assert_eq!(next_tick(&save, Stage::default(), &old.replace("noise", "sound")), "+Look");
}

#[test]
fn handles_are_mapped_wherever_they_are_and_that_is_no_event() {
    #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
    struct Id(u32);
    #[derive(serde::Deserialize)]
    enum Npc {
        Hold { out: tickwood::InOut<Id> },
    }
    impl Leaf<Vec<u32>> for Npc {
        fn tick(&self, seen: &mut Vec<u32>, tick: &mut Tick) -> Status {
            let Npc::Hold { out } = self;
            if tick.is_first() {
                tick.set(out, Id(1));
                *tick.state() = Id(2);
                *tick.memory() = Id(3);
            }
            *seen = vec![tick.get(out).unwrap().0, tick.state::<Id>().0, tick.memory::<Id>().0];
            Status::Running
        }
    }
    let xml = r#"<root main_tree_to_execute="Main">
        <BehaviorTree ID="Main"><OnEvent key="{leader}"><SubTree ID="Sub"/></OnEvent></BehaviorTree>
        <BehaviorTree ID="Sub"><Hold out="{own}"/></BehaviorTree></root>"#;
    let (tree, mut seen) = (Tree::<Npc>::from_xml(xml).unwrap(), Vec::new());
    let mut agent = tree.spawn(0);
    agent.set("leader", Id(4)).unwrap();
    agent.tick(&mut seen, DT);

    let mut save = agent.save(&Types::new().with::<Id>("Old")).unwrap();
    let types = Types::new().with::<Id>("Old").with::<Id>("Id");
    save.map_values(&types, |_: &mut Vec<Id>| panic!("it holds no list")).unwrap();
    save.map_values(&types, |id: &mut Id| id.0 += 10).unwrap();
    let mut agent = tree.restore(&save, &types).unwrap();
    agent.tick(&mut seen, DT);
    assert_eq!((seen, agent.get::<Id>("leader").unwrap().unwrap().0), (vec![11, 12, 13], 14));
}
