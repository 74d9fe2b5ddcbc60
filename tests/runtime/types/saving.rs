//! What a registration does for saves.

use std::collections::HashSet;
use std::net::Ipv4Addr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwood::{Error, SaveTypes, Squad, Storable, Types};

use super::{Cell, Entity, Npc, Vec2, library, load, sighting, spawn, types};

fn saved<T: Storable>(value: T, types: &Types) -> Result<String, Error> {
    let mut squad = Squad::new();
    squad.set("held", value)?;
    Ok(serde_json::to_string(&squad.save(types)?).unwrap())
}

fn restored<T: Storable + Serialize + DeserializeOwned>(value: T) -> Result<T, Error> {
    let types = Types::new().with::<T>("Held");
    let save = serde_json::from_str(&saved(value, &types)?).unwrap();
    Ok(Squad::restore(&save, &types).expect("what was saved is restored").get("held")?.unwrap())
}

#[test]
fn one_registration_saves_a_type_and_its_lists() {
    let tree = load("").unwrap();
    let agent = tree.restore(&spawn(&tree).save(&types()).unwrap(), &types()).unwrap();
    assert_eq!(agent.get("seen").unwrap(), Some(sighting()));
    assert_eq!(agent.get::<Vec<Vec2>>("route").unwrap().unwrap()[1], Vec2 { x: 8.0, y: 0.5 });
    assert_eq!(agent.get("numbers").unwrap(), Some(vec![1, 2, 3]));
}

#[test]
fn a_name_that_the_game_gave_a_list_is_kept_in_any_order() {
    let list_first = SaveTypes::new().with::<Vec<Cell>>("path").with::<Cell>("cell");
    let list_last = SaveTypes::new().with::<Cell>("cell").with::<Vec<Cell>>("path");
    for types in [list_first, list_last] {
        assert!(saved(vec![Cell(1, 2)], &types).unwrap().contains(r#""name":"path""#));
    }
    let taken = Types::new().with::<Vec2>("cell[]").with::<Cell>("cell");
    let save = serde_json::from_str(&saved(Vec2 { x: 1.0, y: 2.0 }, &taken).unwrap()).unwrap();
    assert!(Squad::restore(&save, &taken).unwrap().get::<Vec2>("held").unwrap().is_some());
    let error = saved(vec![Cell(1, 2)], &taken).unwrap_err().to_string();
    assert!(error.contains("not registered"), "{error}");
}

#[test]
fn a_type_that_serde_reads_through_a_buffer_is_restored() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Server { address: Ipv4Addr },
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Address(Ipv4Addr),
        Bytes(Vec<u8>),
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Flattened {
        port: u16,
        #[serde(flatten)]
        rest: Tagged,
    }
    let address = Ipv4Addr::new(192, 0, 2, 1);
    assert_eq!(restored(Tagged::Server { address }), Ok(Tagged::Server { address }));
    assert_eq!(restored(Untagged::Address(address)), Ok(Untagged::Address(address)));
    assert_eq!(restored(Untagged::Bytes(vec![1, 2, 3, 4])), Ok(Untagged::Bytes(vec![1, 2, 3, 4])));
    let flattened = Flattened { port: 80, rest: Tagged::Server { address } };
    assert_eq!(restored(flattened.clone()), Ok(flattened));
    assert_eq!(restored(address), Ok(address));
    let set: HashSet<u32> = (0..50).collect();
    assert_eq!(restored(set.clone()), Ok(set));
}

#[test]
fn a_value_that_could_not_be_restored_is_refused_when_saved() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Lossy {
        #[serde(skip_serializing)]
        _secret: u32,
    }
    let error = restored(Lossy { _secret: 1 }).unwrap_err().to_string();
    assert!(error.contains("`$held` cannot be saved") && error.contains("_secret"), "{error}");
}

#[test]
fn a_handle_is_saved_only_if_it_is_registered_with_serde_too() {
    assert!(
        saved(Entity(1), &types()).unwrap_err().to_string().contains("`Entity`, which is not registered")
    );
    for types in [
        Types::new().with::<Cell>("Cell").with_handle::<Cell>("Cell"),
        Types::new().with_handle::<Cell>("Cell").with::<Cell>("Cell"),
    ] {
        assert!(saved(Cell(1, 2), &types).is_ok() && saved(vec![Cell(1, 2)], &types).is_ok());
    }
}

#[test]
fn a_tree_says_which_keys_could_not_be_saved_before_they_have_a_value() {
    let tree = load("").unwrap();
    assert!(tree.spawn(0).save(&types()).is_ok());
    let error = tree.check_savable(&types()).unwrap_err();
    let found: Vec<_> = error.diagnostics().iter().map(|gap| (gap.line().unwrap(), gap.message())).collect();
    assert_eq!(
        found,
        [
            (5, "the key `target` is a `Entity`, which cannot be saved"),
            (5, "the key `leader` is a `Entity`, which cannot be saved"),
            (6, "the key `weather` is a `Weather`, which cannot be saved"),
        ]
    );
    assert!(error.to_string().contains(".with::<Weather>("));
}

#[test]
fn a_subtrees_key_needs_saving_only_if_something_writes_it() {
    let check = |inner: &str| {
        let xml = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><SubTree ID="Inner" sky="Rain"/></BehaviorTree>
            <BehaviorTree ID="Inner">{inner}</BehaviorTree></root>"#
        );
        library(&xml).tree::<Npc>("Main").unwrap().check_savable(&types())
    };
    assert_eq!(check(r#"<Dress weather="{sky}"/>"#), Ok(()));
    assert!(check(r#"<Pick target="{foe}"/>"#).is_err());
}
