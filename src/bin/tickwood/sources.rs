//! The options that say which trees to load, and what the game would add to them.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use clap::Args;
use clap::error::ErrorKind;
use tickwood::{Agent, Library, Mock, Mocks, Tree};

use crate::console::{Failure, complaint, note, print_diagnostics, protect};
use crate::literal::{Literal, typed};
use crate::project::{FILE_NAME, Project};

const GAME: &str = "What the game would supply";

#[derive(Args)]
pub struct Sources {
    /// Tree files, Groot2 projects (.btproj) or folders. All load into one library [default: those of tickwood.toml]
    #[arg(value_name = "PATH")]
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

    #[arg(skip)]
    project: OnceLock<Project>,

    /// `debug` loads again and again.
    #[arg(skip = Once::new())]
    warning: Once,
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

fn has_type(agent: &Agent<Mock>, name: &str) -> bool {
    agent.keys().iter().any(|key| key.address() == name && key.type_name().is_some())
}

/// Ends the program as any other wrong usage does.
fn lack_of_paths() -> ! {
    let message = format!("give a <PATH>, or list the `trees` in a `{FILE_NAME}` in this folder or above\n");
    clap::Error::raw(ErrorKind::MissingRequiredArgument, message).exit()
}

impl Sources {
    /// The project file's settings, with all flags but `--key` over them.
    fn project(&self) -> &Project {
        self.project.get_or_init(|| {
            let mut project = Project::near(self.paths.first().map_or(Path::new("."), PathBuf::as_path));
            if !self.paths.is_empty() {
                project.trees.clone_from(&self.paths);
            }
            if !self.palettes.is_empty() {
                project.palettes.clone_from(&self.palettes);
            }
            project.constants.extend(self.constants.iter().cloned());
            project.packages.extend(self.packages.iter().map(|(name, folder)| (name.clone(), folder.into())));
            project
        })
    }

    /// Reads every path. A project file, or a palette in it, that is of no use is only warned of.
    pub fn load(&self) -> Result<Library, Failure> {
        self.load_and_tell(|problems| self.warn_once(problems))
    }

    fn warn_once(&self, problems: &[String]) {
        self.warning.call_once(|| problems.iter().for_each(|text| note(format_args!("warning: {text}\n"))));
    }

    /// As [`Sources::load`], but it is for `tell` to say what was of no use.
    pub fn load_and_tell(&self, tell: impl FnOnce(&[String])) -> Result<Library, Failure> {
        self.load_files(tell).map(|library| self.declare_keys(library))
    }

    fn declare_keys(&self, mut library: Library) -> Library {
        for (name, _) in &self.keys {
            library.declare_key(name);
        }
        library
    }

    fn load_files(&self, tell: impl FnOnce(&[String])) -> Result<Library, Failure> {
        let project = self.project();
        if project.trees.is_empty() {
            return Err(project.problem.clone().map_or_else(|| lack_of_paths(), Failure::Message));
        }
        let mut loaded = project.load(Library::new());
        if !self.palettes.is_empty() && !loaded.lost_palettes.is_empty() {
            return Err(loaded.lost_palettes.remove(0).1.into());
        }
        tell(&project.problems(&loaded));
        if loaded.errors.is_empty() { Ok(loaded.library) } else { Err(Failure::Files(loaded.errors)) }
    }

    /// The files and folders that the command line or the project file names.
    pub fn named_paths(&self) -> impl Iterator<Item = &Path> {
        self.project().trees.iter().chain(&self.project().palettes).map(PathBuf::as_path)
    }

    /// Refuses to write over the project file, a tree file, a palette, or a file that one includes.
    pub fn protect(&self, library: &Library, output: Option<&Path>) -> Result<(), Failure> {
        let project = self.project();
        for palette in project.palettes.iter().filter(|_| output.is_some()) {
            if let Ok(library) = Library::new().load(palette) {
                protect(output, library.files())?;
            }
        }
        protect(output, project.palettes.iter().chain(&project.file))?;
        protect(output, library.files())
    }

    /// Gives an agent the values of `--key`.
    pub fn write_keys(&self, agent: &mut Agent<Mock>) -> Result<(), Failure> {
        for (name, text) in &self.keys {
            let Some(text) = text else { continue };
            match Literal::new(text) {
                // Without the game its types are held as text, so `set` would take a misspelt variant.
                Literal::Text(_) if has_type(agent, name) => agent.set_from_text(name, text)?,
                // What it looks like is refused if the key has been declared as something else.
                literal => typed!(literal, |value| agent.set(name, value))
                    .or_else(|_| agent.set_from_text(name, text))?,
            }
        }
        Ok(())
    }
}

impl Choice {
    pub fn id<'a>(&'a self, library: &'a Library) -> Result<&'a str, Failure> {
        Ok(self.tree.as_deref().map_or_else(|| library.main_id(), Ok)?)
    }

    /// As [`Sources::load`], with a warning for each value of `--key` that the chosen tree would not see.
    pub fn load_for_a_run(&self) -> Result<Library, Failure> {
        let sources = &self.sources;
        let library = sources.load_files(|problems| sources.warn_once(problems))?;
        let given: Vec<_> = sources.keys.iter().filter(|(_, value)| value.is_some()).collect();
        // Once `--key` has declared a key, every tree has it. Errors wait for the real compilation.
        if !given.is_empty()
            && let Ok(tree) = Mocks::new().tree(&library, self.id(&library)?)
        {
            for (name, _) in given {
                if let Err(error) = tree.key::<f64>(name)
                    && tree.keys().all(|key| key != name)
                {
                    note(format_args!("warning: `--key` has no effect: {}\n", complaint(error)));
                }
            }
        }
        Ok(sources.declare_keys(library))
    }

    /// Compiles the chosen tree, and prints its warnings.
    pub fn compile(&self, library: &Library, mocks: &Mocks) -> Result<Tree<Mock>, Failure> {
        let tree = mocks.tree(library, self.id(library)?)?;
        print_diagnostics(&tree.warnings());
        Ok(tree)
    }
}
