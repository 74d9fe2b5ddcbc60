//! Files, folders and includes.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, mem};

use super::{Library, Origin};
use crate::base::error::{Diagnostic, Error, Report, quote};
use crate::base::limits;
use crate::read::outline::{Document, Include};
use crate::read::xml;

/// Where bytes come from.
enum Store<'a> {
    Disk,
    Game(&'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>),
}

impl Store<'_> {
    /// A path that is equal for every way of naming one file.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        match self {
            Store::Disk => path.canonicalize(),
            Store::Game(_) => Ok(tidy(path)),
        }
    }

    fn is_inside(&self, path: &Path, folder: &Path) -> bool {
        let (Ok(path), Ok(folder)) = (self.identify(path), self.identify(folder)) else {
            return false;
        };
        path.strip_prefix(folder)
            .is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        match self {
            Store::Game(read) => read(&tidy(path)),
            // Opening a pipe or a device that a file names could wait for ever.
            Store::Disk if !path.is_file() => Err(io::Error::other("it is not a regular file")),
            Store::Disk => {
                let mut bytes = Vec::new();
                fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
        }
    }
}

/// Resolves `.` and `..` without asking the file system.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        match (component, tidy.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}

impl Library {
    /// Adds a file with all that it includes, or every `.xml` and `.btproj` file below a folder.
    ///
    /// No file is read twice. After an error the library holds the files that were sound.
    ///
    /// # Errors
    /// If a file cannot be read, or is not well formed.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<&mut Library, Error> {
        let path = path.as_ref();
        if !path.is_dir() {
            return self.load_all(&[path.to_owned()], Origin::Named, Store::Disk);
        }
        let mut files = Vec::new();
        list_folder(path, &mut files).map_err(|error| unreadable(path, &error))?;
        if files.is_empty() {
            return Err(
                Diagnostic::about(path.display(), "this folder has no `.xml` or `.btproj` file").into()
            );
        }
        self.load_all(&files, Origin::Listed, Store::Disk)
    }

    /// Adds a file and all that it includes, with the bytes coming from the game's asset system.
    ///
    /// # Errors
    /// If `read` fails, or a file is not well formed.
    ///
    /// # Examples
    /// ```
    /// # use std::{io, path::Path};
    /// let mut library = tickwood::Library::new();
    /// library.load_with("ai/guard.xml", |path| match path {
    ///     _ if path == Path::new("ai/guard.xml") => Ok(br#"<root><include path="../idle.xml"/></root>"#.to_vec()),
    ///     _ if path == Path::new("idle.xml") => Ok(br#"<BehaviorTree ID="Idle"><Yawn/></BehaviorTree>"#.to_vec()),
    ///     _ => Err(io::ErrorKind::NotFound.into()),
    /// })?;
    /// assert_eq!(library.main_id()?, "Idle");
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn load_with(
        &mut self,
        path: impl AsRef<Path>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<&mut Library, Error> {
        self.load_all(&[path.as_ref().to_owned()], Origin::Named, Store::Game(&mut read))
    }

    /// The files that one file includes and that the library has not read, as [`Library::load_with`] will ask for them.
    ///
    /// It lets a game whose files arrive asynchronously fetch them all, and then load once. An include that a
    /// load would refuse is left out, as are those of a file that is not well formed: the load reports them.
    ///
    /// ```
    /// # use std::{collections::HashMap, io, path::{Path, PathBuf}};
    /// # let fetch = |path: &Path| match path.ends_with("guard.xml") {
    /// #     true => br#"<root><include path="../idle.xml"/></root>"#.to_vec(),
    /// #     false => br#"<BehaviorTree ID="Idle"><Yawn/></BehaviorTree>"#.to_vec(),
    /// # };
    /// let mut library = tickwood::Library::new();
    /// let (mut needed, mut fetched) = (vec![PathBuf::from("ai/guard.xml")], HashMap::new());
    /// while let Some(path) = needed.pop() {
    ///     if !fetched.contains_key(&path) {
    ///         let bytes = fetch(&path); // or `fetch(&path).await`
    ///         needed.extend(library.needed_includes(&path, &bytes));
    ///         fetched.insert(path, bytes);
    ///     }
    /// }
    /// library.load_with("ai/guard.xml", |path| fetched.remove(path).ok_or(io::ErrorKind::NotFound.into()))?;
    /// assert_eq!(library.main_id()?, "Idle");
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn needed_includes(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Vec<PathBuf> {
        let path = path.as_ref();
        let Ok(document) = parse(path, bytes) else { return Vec::new() };
        let mut read_nothing = |_: &Path| Err(io::ErrorKind::Unsupported.into());
        let store = Store::Game(&mut read_nothing);
        let mut seen = HashSet::from([tidy(path)]);
        (document.includes.iter())
            .filter_map(|include| self.locate(&store, &document, path, include).ok())
            .map(|included| tidy(&included))
            .filter(|included| !self.files.contains_key(included) && seen.insert(included.clone()))
            .collect()
    }

    /// Refuses later includes that lead out of `folder`, by `..` or by a link. Use it for players' mods.
    pub fn confine_to(&mut self, folder: impl Into<PathBuf>) -> &mut Library {
        self.confinement = Some(folder.into());
        self
    }

    /// Says where `<include ros_pkg="name">` looks.
    pub fn add_package(&mut self, name: &str, folder: impl Into<PathBuf>) -> &mut Library {
        self.packages.insert(name.to_owned(), folder.into());
        self
    }

    /// The files that were read, includes too: the ones to watch for changes.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.documents.iter().filter_map(|document| document.path.as_deref())
    }

    fn load_all(
        &mut self,
        files: &[PathBuf],
        origin: Origin,
        store: Store<'_>,
    ) -> Result<&mut Library, Error> {
        let mut loader = Loader {
            library: self,
            store,
            report: Report::default(),
            chain: Vec::new(),
            followed: HashSet::new(),
        };
        for path in files {
            match loader.file(path) {
                Ok(Some(index)) => loader.library.enter(index, origin),
                Ok(None) => {}
                Err(error) => loader.report.push(unreadable(path, &error)),
            }
        }
        let report = mem::take(&mut loader.report);
        // A file that was refused may be mended and loaded again.
        self.files.retain(|_, document| document.is_some());
        report.finish().map(|_| self)
    }

    /// The path that an include of the file at `from` leads to.
    fn locate(
        &self,
        store: &Store<'_>,
        document: &Document,
        from: &Path,
        include: &Include,
    ) -> Result<PathBuf, Diagnostic> {
        let written = document.text(include.path.value).replace('\\', "/");
        let path: PathBuf = self.base(document, from, include)?.join(&written).components().collect();
        if let Some(folder) = self.confinement.as_ref().filter(|folder| !store.is_inside(&path, folder)) {
            let folder = if folder.as_os_str().is_empty() { ".".into() } else { folder.to_string_lossy() };
            let message = format!("{} is not a file inside {}", quote(&written), quote(&folder));
            return Err(document.error(include.path.value_at, message));
        }
        Ok(path)
    }

    /// The folder that an include's path starts from.
    fn base(&self, document: &Document, from: &Path, include: &Include) -> Result<PathBuf, Diagnostic> {
        let Some(package) = include.package else {
            return Ok(from.parent().unwrap_or(from).to_owned());
        };
        let name = document.text(package.value);
        self.packages.get(name).cloned().ok_or_else(|| {
            document
                .error(package.value_at, format!("this include needs the ROS package {}", quote(name)))
                .with_help("say where it is, with `--package NAME=FOLDER` or `Library::add_package`")
        })
    }
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Document, Error> {
    let name = path.display().to_string();
    let text = xml::decode(&name, bytes)?;
    xml::read(name, Some(path.to_owned()), text)
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::about(path.display(), format!("cannot read {}: {error}", quote(&path.to_string_lossy())))
}

/// In a fixed order. Hidden files and linked folders are left out.
fn list_folder(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            list_folder(&path, files)?;
        } else if path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("xml") || end.eq_ignore_ascii_case("btproj"))
        {
            files.push(path);
        }
    }
    Ok(())
}

struct Loader<'a, 'b> {
    library: &'a mut Library,
    store: Store<'b>,
    report: Report,
    /// The documents whose includes are being followed.
    chain: Vec<u32>,
    /// The documents whose includes this load has come to.
    followed: HashSet<u32>,
}

impl Loader<'_, '_> {
    /// The file's document, or `None` if it has errors, which are reported.
    fn file(&mut self, path: &Path) -> io::Result<Option<u32>> {
        let identity = match self.store.identify(path) {
            Err(_) if self.library.unsaved.contains_key(path) => path.to_owned(),
            identity => identity?,
        };
        let index = match self.library.files.get(&identity) {
            Some(&known) => known,
            None => self.read(path, &identity)?,
        };
        self.library.files.insert(identity, index);
        // Those of a file from an earlier load too, since one of them may have been refused then.
        if let Some(index) = index.filter(|&index| self.followed.insert(index)) {
            self.follow_includes(index, path);
        }
        Ok(index)
    }

    fn read(&mut self, path: &Path, identity: &Path) -> io::Result<Option<u32>> {
        let bytes = match self.library.unsaved.get(identity) {
            Some(text) => text.as_bytes().to_vec(),
            None => self.store.read(path)?,
        };
        let added = parse(path, &bytes).and_then(|document| self.library.add_document(document));
        Ok(added.map_err(|error| self.report.extend(error.diagnostics().iter().cloned())).ok())
    }

    fn follow_includes(&mut self, index: u32, path: &Path) {
        let document = Arc::clone(&self.library.documents[index as usize]);
        let mut included = Vec::new();
        self.chain.push(index);
        for include in &document.includes {
            match self.include(&document, path, include) {
                Ok(other) => included.extend(other),
                Err(error) => self.report.push(error),
            }
            if self.report.is_full() {
                break;
            }
        }
        self.chain.pop();
        included.sort_unstable();
        self.library.included[index as usize] = included;
    }

    fn include(
        &mut self,
        document: &Document,
        from: &Path,
        include: &Include,
    ) -> Result<Option<u32>, Diagnostic> {
        let error = |message: String| document.error(include.path.value_at, message);
        if self.chain.len() > limits::INCLUDE_DEPTH {
            return Err(error(format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH)));
        }
        let path = self.library.locate(&self.store, document, from, include)?;
        let index =
            self.file(&path).map_err(|cause| error(unreadable(&path, &cause).message().to_owned()))?;
        match self.chain.iter().position(|&open| Some(open) == index) {
            None => Ok(index),
            Some(start) => {
                let cycle = self.chain[start..].iter().chain(&self.chain[start..=start]);
                let names: Vec<_> =
                    cycle.map(|&open| self.library.documents[open as usize].source.name.as_str()).collect();
                Err(error(format!("these files include each other: {}", names.join(" → "))))
            }
        }
    }
}
