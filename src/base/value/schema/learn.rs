//! Learns a schema from many small trials, each of which stops before a whole value is needed.
//!
//! Whether code of the game's own has a say is told from the names of types. Those may change with
//! the compiler; a name that is not recognised only makes a schema less sure.

use serde::de::Error;

use super::walk::{Outcome, Request, Step, Trial, is_derived};
use super::{Enum, Field, Need, Port, Sample, Scalar, Schema, Struct, Variant};
use crate::base::error::short_type_name;
use crate::base::limits;
use crate::base::value::{CHILDREN_MARK, IN_MARK, Literal, ValueError, is_duration, port_access};

/// No field or variant has this name.
const UNHEARD_OF: &str = "\0";
/// Bounds on the number of children are looked for up to here.
const MOST_CHILDREN: u16 = 1024;
/// These read just what they hold.
const WRAPPERS: [&str; 5] =
    ["alloc::boxed::Box", "alloc::sync::Arc", "alloc::rc::Rc", "core::cell::Cell", "core::cell::RefCell"];

type Run = fn(&[Step], Trial<'_>) -> Outcome;

pub(super) fn learn(run: Run) -> Schema {
    Learner { run, path: Vec::new(), enclosing: Vec::new(), parts: 0 }.schema(None)
}

struct Learner {
    run: Run,
    path: Vec<Step>,
    /// The visitors of the types on the path, to notice one that contains itself.
    enclosing: Vec<(&'static str, String)>,
    /// How many have been described so far.
    parts: usize,
}

/// `T`, if the name is that of `outer<T>`.
fn parameter<'a>(name: &'a str, outer: &str) -> Option<&'a str> {
    name.strip_prefix(outer)?.strip_prefix('<')?.strip_suffix('>')
}

fn unwrapped(name: &str) -> &str {
    WRAPPERS.iter().find_map(|wrapper| parameter(name, wrapper)).map_or(name, unwrapped)
}

/// Whether what the visitor makes is the value itself, with no conversion after it.
fn makes_the_value(wanted: &str, visited: &str) -> bool {
    let (wanted, visited) = (unwrapped(wanted), unwrapped(visited));
    let is_slice = || parameter(visited, "alloc::vec::Vec").is_some_and(|item| wanted == format!("[{item}]"));
    wanted == visited || (wanted == "str" && visited == Scalar::Text.type_name()) || is_slice()
}

fn is_serdes(visitor_type: &str) -> bool {
    let path = visitor_type.trim_start_matches('<');
    path.starts_with("serde::de::") || path.starts_with("serde_core::de::")
}

/// The name for messages. A field with `deserialize_with` has only a wrapper that the derive made.
fn display_name(wanted: &str) -> String {
    match wanted.contains("__DeserializeWith") {
        true => "deserialize_with".to_owned(),
        false => short_type_name(wanted),
    }
}

impl Learner {
    fn trial(&self, trial: Trial<'_>) -> Outcome {
        (self.run)(&self.path, trial)
    }

    fn accepts(&self, trial: Trial<'_>) -> bool {
        matches!(self.trial(trial).result, Some(Ok(())))
    }

    fn at<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        result
    }

    /// The schema at the end of the path. Inside an `Option`, only the caller knows the `wanted` type.
    fn schema(&mut self, wanted: Option<&'static str>) -> Schema {
        let heard = self.trial(Trial::Listen);
        let wanted = wanted.unwrap_or(heard.wanted_type);
        let name = display_name(wanted);
        // An enum and its variants have visitors of one name, which expect different things.
        let visitor = (heard.visitor_type, format!("{} {}", heard.visited_type, heard.expecting));
        let contains_itself = !is_serdes(heard.visitor_type) && self.enclosing.contains(&visitor);
        let is_too_large = self.path.len() > limits::SCHEMA_DEPTH || self.parts > limits::SCHEMA_PARTS;
        let forgives_errors = matches!(heard.result, Some(Ok(())));
        let Some(request) = heard.request.filter(|_| !contains_itself && !is_too_large && !forgives_errors)
        else {
            return Schema::Opaque { name };
        };
        self.parts += 1;
        self.enclosing.push(visitor);
        let (shape, is_standard) = self.shape(request, &heard, &name);
        self.enclosing.pop();
        match shape {
            Schema::Opaque { .. } | Schema::SelfDescribed { .. } => shape,
            _ if is_standard && is_unconverted(&shape, wanted, &heard) => shape,
            _ => Schema::Custom { name, shape: Box::new(shape) },
        }
    }

    /// What a request reads, and whether its visitor accepts all of that.
    fn shape(&mut self, request: Request, heard: &Outcome, name: &str) -> (Schema, bool) {
        let is_standard = is_serdes(heard.visitor_type) || is_derived(heard.visitor_type);
        let known_scalar = Scalar::of_type(heard.visited_type).filter(|_| is_serdes(heard.visitor_type));
        let shape = match request {
            Request::Scalar(asked) => {
                return (Schema::Scalar(known_scalar.unwrap_or(asked)), known_scalar.is_some());
            }
            Request::Unit | Request::Nothing => Schema::Unit,
            Request::SelfDescribed => Schema::SelfDescribed { name: name.to_owned() },
            Request::Option if is_standard => {
                let inner = parameter(heard.visited_type, "core::option::Option");
                Schema::Option(Box::new(self.at(Step::Inside, |inside| inside.schema(inner))))
            }
            Request::Newtype => self.at(Step::Inside, |inside| inside.schema(None)),
            Request::List if is_standard => {
                Schema::List(Box::new(self.at(Step::ItemAfter(Vec::new()), |item| item.schema(None))))
            }
            // Its items may differ from one another.
            Request::List => Schema::List(Box::new(Schema::Opaque { name: name.to_owned() })),
            Request::Tuple(length) => self.tuple(length, name),
            Request::Struct(_, fields) if fields == CHILDREN_MARK => return (self.children(), true),
            Request::Struct(type_name, fields) => match port_access(fields) {
                Some(access) => {
                    let literal = |this: &mut Self| Box::new(this.schema(None));
                    let literal =
                        (fields == IN_MARK).then(|| self.at(Step::ItemAfter(vec![Sample::FIRST]), literal));
                    return (
                        Schema::Port(Port { access, type_name: Some(type_name.to_owned()), literal }),
                        true,
                    );
                }
                None if is_duration(type_name, fields) => Schema::Scalar(Scalar::Duration),
                None => Schema::Struct(self.structure(type_name, fields)),
            },
            Request::Enum(type_name, variants) => {
                Schema::Enum(self.enumeration(type_name, variants, is_standard))
            }
            Request::Option | Request::Other => Schema::Opaque { name: name.to_owned() },
        };
        (shape, is_standard)
    }

    /// One that the type at the end of the path accepts.
    fn sample(&self, schema: &Schema) -> Option<Sample> {
        match *schema {
            Schema::Children { fewest, .. } => Some(Sample::of_number(fewest as u16)),
            _ => Sample::all().find(|&sample| self.accepts(Trial::Sample(sample))),
        }
    }

    fn schema_and_sample(&mut self) -> (Schema, Option<Sample>) {
        let schema = self.schema(None);
        let sample = self.sample(&schema);
        (schema, sample)
    }

    fn children(&self) -> Schema {
        let accepts = |&count: &u16| self.accepts(Trial::Sample(Sample::of_number(count)));
        let fewest = (1..MOST_CHILDREN).find(accepts).unwrap_or(MOST_CHILDREN);
        let most = (!accepts(&MOST_CHILDREN)).then(|| (fewest..).take_while(accepts).last().unwrap_or(0));
        Schema::Children { fewest: fewest.into(), most: most.map(usize::from) }
    }

    fn tuple(&mut self, length: usize, name: &str) -> Schema {
        let (mut items, mut samples) = (Vec::new(), Vec::new());
        // An item can be reached only past values for those before it.
        while items.len() < length && samples.len() == items.len() {
            let (item, sample) = self.at(Step::ItemAfter(samples.clone()), Self::schema_and_sample);
            items.push(item);
            samples.extend(sample);
        }
        items.resize(length, Schema::Opaque { name: name.to_owned() });
        Schema::Tuple(items)
    }

    /// Serde lists the aliases of a field or variant side by side with its name.
    fn with_aliases(&self, names: &'static [&'static str]) -> Vec<&'static [&'static str]> {
        let identity = |name: &'static str| self.trial(Trial::Name(name)).identity;
        names.chunk_by(|a, b| identity(a).is_some_and(|a| identity(b) == Some(a))).collect()
    }

    fn structure(&mut self, name: &str, names: &'static [&'static str]) -> Struct {
        let (mut fields, mut samples) = (Vec::new(), Vec::new());
        for names in self.with_aliases(names) {
            let (schema, sample) = self.at(Step::Field(names[0]), Self::schema_and_sample);
            let own_name = sample.and_then(|sample| self.own_name(names, sample)).unwrap_or(names[0]);
            fields.push(Field {
                name: own_name.to_owned(),
                aliases: others(names, own_name),
                schema,
                need: Need::Optional,
            });
            samples.push(sample);
        }
        self.find_needs(&mut fields, &samples);
        let denies_unknown_fields = !self.trial(Trial::Name(UNHEARD_OF)).knows_name;
        Struct { name: name.to_owned(), fields, denies_unknown_fields }
    }

    /// Given a field twice, serde complains under its own name.
    fn own_name(&self, names: &[&'static str], sample: Sample) -> Option<&'static str> {
        let [first, _, ..] = *names else { return None };
        let error = self.trial(Trial::Fields(&[(first, sample); 2])).result?.err()?;
        names.iter().copied().find(|name| ValueError::duplicate_field(name).message == error.message)
    }

    /// Supplies each field that serde misses, until it misses none.
    fn find_needs(&self, fields: &mut [Field], samples: &[Option<Sample>]) {
        let mut given = Vec::new();
        while let Some(Err(ValueError { missing: Some(missed), .. })) =
            self.trial(Trial::Fields(&given)).result
        {
            let is_missed =
                |field: &Field| field.need == Need::Optional && field.names().any(|name| name == missed);
            let Some(index) = fields.iter().position(is_missed) else { return };
            fields[index].need = Need::Required;
            let Some(sample) = samples[index] else {
                let hidden =
                    fields[index + 1..].iter_mut().filter(|field| !matches!(field.schema, Schema::Option(_)));
                return hidden.for_each(|field| field.need = Need::Unknown);
            };
            given.push((missed, sample));
        }
    }

    fn enumeration(&mut self, name: &str, names: &'static [&'static str], is_standard: bool) -> Enum {
        let mut variants = Vec::new();
        for (names, number) in self.with_aliases(names).into_iter().zip(0u32..) {
            let heard = self.at(Step::Variant(names[0]), |content| content.trial(Trial::Listen));
            let has_data = !matches!(heard.request, Some(Request::Nothing));
            let content = has_data.then(|| self.at(Step::Variant(names[0]), |content| content.schema(None)));
            // A variant with fields expects a "struct variant Type::Name".
            let is_own = |name: &&str| heard.expecting.rsplit_once("::").is_some_and(|(_, own)| own == *name);
            let own_name = names.iter().copied().find(is_own).unwrap_or(names[0]);
            let has_number = self.accepts(Trial::Literal(Literal::numbering_variants(&number.to_string())));
            variants.push(Variant {
                name: own_name.to_owned(),
                aliases: others(names, own_name),
                number: has_number.then_some(number),
                content,
            });
        }
        // A hand-written visitor may know more words than it lists.
        let is_open = !is_standard || self.trial(Trial::Name(UNHEARD_OF)).knows_name;
        Enum { name: name.to_owned(), variants, is_open }
    }
}

/// Whether no conversion follows the visitor. Ranges, ports and `Children` convert, but refuse nothing unforeseen.
fn is_unconverted(shape: &Schema, wanted: &str, heard: &Outcome) -> bool {
    let is_ours = unwrapped(wanted).starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"));
    let is_range = unwrapped(wanted).starts_with("core::ops::range::");
    is_range
        || makes_the_value(wanted, heard.visited_type)
        || (is_ours && matches!(shape, Schema::Port(_) | Schema::Children { .. }))
}

fn others(names: &[&str], own_name: &str) -> Vec<String> {
    names.iter().filter(|&&name| name != own_name).map(|&name| name.to_owned()).collect()
}
