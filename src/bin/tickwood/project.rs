//! The project file, `tickwood.toml`, and the loading of what it names.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwood::{Error, Library, Palette, display_path};

use crate::console::quoted;
use crate::literal::{Literal, typed};

pub const FILE_NAME: &str = "tickwood.toml";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 20;

/// Which trees to load, and what the game would add to them. The fields are the file's format.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    version: u32,
    pub trees: Vec<PathBuf>,
    pub palettes: Vec<PathBuf>,
    pub profiles: Vec<PathBuf>,
    pub keys: Vec<String>,
    pub constants: BTreeMap<String, Literal>,
    pub packages: BTreeMap<String, PathBuf>,
    /// The project file, if there is one.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// Why that file was of no use.
    #[serde(skip)]
    pub problem: Option<String>,
}

/// Read first, since a later version may have any other fields.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

/// A library, with all that went wrong on the way to it.
pub struct Loaded {
    pub library: Library,
    /// Those of the tree files. One broken file does not hide the faults of the next.
    pub errors: Vec<Error>,
    /// The library does without these.
    pub lost_palettes: Vec<(PathBuf, Error)>,
}

impl Project {
    /// The nearest project file at or above an absolute path.
    pub fn file_above(start: &Path) -> Option<PathBuf> {
        start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
    }

    /// That of [`Project::file_above`]. Without a sound file, it is empty.
    pub fn above(start: &Path) -> Project {
        Project::file_above(start).map(Project::read).unwrap_or_default()
    }

    /// As [`Project::above`], for any path, and with paths that start from the current folder.
    pub fn near(start: &Path) -> Project {
        let absolute = start.canonicalize().or_else(|_| std::path::absolute(start));
        let file = absolute.ok().and_then(|start| Project::file_above(&start));
        file.map(|file| Project::read(from_here(&file).unwrap_or(file))).unwrap_or_default()
    }

    fn read(file: PathBuf) -> Project {
        let mut project = Project::parse(&file).unwrap_or_else(|cause| Project {
            problem: Some(format!("the project file {} is ignored: {cause}", quoted(&file))),
            ..Project::default()
        });
        let folder = file.parent().unwrap_or(&file);
        let Project { trees, palettes, profiles, packages, .. } = &mut project;
        for path in trees.iter_mut().chain(palettes).chain(profiles).chain(packages.values_mut()) {
            *path = folder.join(path.to_string_lossy().replace('\\', "/")).components().collect();
        }
        Project { file: Some(file), ..project }
    }

    fn parse(file: &Path) -> Result<Project, String> {
        let mut bytes = Vec::new();
        let read = fs::File::open(file).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
            return Err(format!("it is larger than {} MiB", MOST_BYTES >> 20));
        }
        let text = String::from_utf8(bytes).map_err(|_| "save it as UTF-8")?;
        match from_toml::<Versioned>(&text)?.version {
            Some(VERSION) => from_toml(&text),
            Some(other) => Err(format!("it has version {other}, and this tickwood reads version {VERSION}")),
            None => Err(format!("it must start with `version = {VERSION}`")),
        }
    }

    /// Adds everything to a library.
    pub fn load(&self, mut library: Library) -> Loaded {
        for (name, folder) in &self.packages {
            library.add_package(name, folder);
        }
        for name in &self.keys {
            library.declare_key(name);
        }
        for (name, literal) in &self.constants {
            typed!(literal, |value| library.add_constant(name, value));
        }
        let mut lost_palettes = Vec::new();
        for path in &self.palettes {
            match Palette::load(path) {
                Ok(palette) => _ = library.add_palette(&palette),
                Err(error) => lost_palettes.push((path.clone(), error)),
            }
        }
        let errors = self.trees.iter().filter_map(|path| library.load(path).err()).collect();
        Loaded { library, errors, lost_palettes }
    }

    /// One line for the project file and for each palette that could not be used.
    pub fn problems(&self, loaded: &Loaded) -> Vec<String> {
        let palettes = loaded.lost_palettes.iter().map(|(path, error)| ignored("palette", path, error));
        self.problem.iter().cloned().chain(palettes).collect()
    }
}

/// Says in one line why a file that the project names is done without.
pub fn ignored(noun: &str, path: &Path, error: &Error) -> String {
    let cause = error.diagnostics().first().map(|first| match first.line() {
        Some(line) => format!("{}:{line}: {}", first.file(), first.message()),
        None => first.message().to_owned(),
    });
    format!("the {noun} {} is ignored: {}", quoted(path), cause.unwrap_or_default())
}

fn from_here(path: &Path) -> Option<PathBuf> {
    let here = env::current_dir().and_then(fs::canonicalize).ok()?;
    let (steps_up, shared) = here.ancestors().enumerate().find(|(_, folder)| path.starts_with(folder))?;
    Some(std::iter::repeat_n("..", steps_up).collect::<PathBuf>().join(path.strip_prefix(shared).ok()?))
}

fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        // The message may quote the file, control characters and all.
        let message = display_path(error.message().replace("a sequence", "a list, such as [\"ai\"]"));
        format!("line {line}: {message}")
    })
}
