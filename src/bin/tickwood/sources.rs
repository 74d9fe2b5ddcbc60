//! The options that say which trees to load, and what the game would add to them.

use std::path::{Path, PathBuf};

use clap::Args;
use tickwood::{Agent, Library, Mock, Mocks, Palette, Tree};

use crate::console::{Failure, print_diagnostics, protect};

const GAME: &str = "What the game would supply";

#[derive(Args)]
pub struct Sources {
    /// Tree files, Groot2 projects (.btproj) or folders. All load into one library
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// A TreeNodesModel with the game's nodes. Any other node is then an error
    #[arg(long = "palette", value_name = "FILE", help_heading = GAME)]
    palettes: Vec<PathBuf>,

    /// A key that the game writes. `run` starts with VALUE in it
    #[arg(long = "key", value_name = "NAME[=VALUE]", value_parser = key, help_heading = GAME)]
    keys: Vec<(String, Option<String>)>,

    /// A constant for expressions and numeric attributes
    #[arg(long = "const", value_name = "NAME=VALUE", value_parser = constant, help_heading = GAME)]
    constants: Vec<(String, Literal)>,

    /// Where <include ros_pkg="NAME"> looks
    #[arg(long = "package", value_name = "NAME=FOLDER", value_parser = pair, help_heading = GAME)]
    packages: Vec<(String, String)>,
}

/// [`Sources`], and the choice of one tree among them.
#[derive(Args)]
pub struct Choice {
    /// The tree's ID [default: the main tree, or the only one that no other uses]
    #[arg(long, value_name = "ID")]
    pub tree: Option<String>,

    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Clone)]
enum Literal {
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Literal {
    fn new(text: &str) -> Literal {
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Literal::Real);
        (text.parse().ok().map(Literal::Integer))
            .or_else(real)
            .or_else(|| text.to_lowercase().parse().ok().map(Literal::Bool))
            .unwrap_or_else(|| Literal::Text(text.to_owned()))
    }
}

/// Evaluates `$use` with `$value` bound to the literal in its own Rust type.
macro_rules! typed {
    ($literal:expr, |$value:ident| $use:expr) => {
        match $literal.clone() {
            Literal::Bool($value) => $use,
            Literal::Integer($value) => $use,
            Literal::Real($value) => $use,
            Literal::Text($value) => $use,
        }
    };
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err("write a name, then `=`, then its value".to_owned()),
    }
}

fn constant(text: &str) -> Result<(String, Literal), String> {
    pair(text).map(|(name, value)| (name, Literal::new(&value)))
}

fn key(text: &str) -> Result<(String, Option<String>), String> {
    match text.contains('=') {
        true => pair(text).map(|(name, value)| (name, Some(value))),
        false => Ok((text.trim().to_owned(), None)),
    }
}

impl Sources {
    /// Reads every path, so that one broken file does not hide the faults of the next.
    pub fn load(&self) -> Result<Library, Failure> {
        let mut library = Library::new();
        for (name, folder) in &self.packages {
            library.add_package(name, folder);
        }
        for (name, _) in &self.keys {
            library.declare_key(name);
        }
        for (name, literal) in &self.constants {
            typed!(literal, |value| library.add_constant(name, value));
        }
        for path in &self.palettes {
            library.add_palette(&Palette::load(path)?);
        }
        let errors: Vec<_> = self.paths.iter().filter_map(|path| library.load(path).err()).collect();
        if errors.is_empty() { Ok(library) } else { Err(Failure::Files(errors)) }
    }

    /// The files and folders that the command line names.
    pub fn named_paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().chain(&self.palettes).map(PathBuf::as_path)
    }

    /// Refuses to write over a tree file, a palette, or a file that either includes.
    pub fn protect(&self, library: &Library, output: Option<&Path>) -> Result<(), Failure> {
        for palette in self.palettes.iter().filter(|_| output.is_some()) {
            protect(output, Library::new().load(palette)?.files())?;
        }
        protect(output, library.files())
    }

    /// Gives an agent the values of `--key`.
    pub fn write_keys(&self, agent: &mut Agent<Mock>) -> Result<(), Failure> {
        for (name, text) in &self.keys {
            if let Some(text) = text {
                // What it looks like is refused if the key has been declared as something else.
                typed!(Literal::new(text), |value| agent.set(name, value))
                    .or_else(|_| agent.set_from_text(name, text))?;
            }
        }
        Ok(())
    }
}

impl Choice {
    pub fn id<'a>(&'a self, library: &'a Library) -> Result<&'a str, Failure> {
        Ok(self.tree.as_deref().map_or_else(|| library.main_id(), Ok)?)
    }

    /// Compiles the chosen tree, and prints its warnings.
    pub fn compile(&self, library: &Library, mocks: &Mocks) -> Result<Tree<Mock>, Failure> {
        let tree = mocks.tree(library, self.id(library)?)?;
        print_diagnostics(&tree.warnings());
        Ok(tree)
    }
}
