//! Writing a file so that nothing is lost.

use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::quote;

/// As many links in a row as Linux follows.
const LINKS: usize = 40;

/// A file to write, which ends up either as it was or wholly new, whatever happens meanwhile.
///
/// The new contents go to a draft in the same folder, which then takes the file's place, with its
/// permissions. A symbolic link is followed, and stays a link. A pipe or a device, such as
/// `/dev/stdout`, is simply written to. Every file that this crate saves is written so.
///
/// ```
/// use tickwood::OutputFile;
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// let (level, save) = (folder.join("level.txt"), folder.join("save.json"));
/// OutputFile::new(&level).write("#..#")?;
/// OutputFile::new(&save).apart_from([&level])?.write("{}")?;
/// assert!(OutputFile::new(folder.join("./level.txt")).apart_from([&level]).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
}

/// What a path leads to.
enum Target {
    /// A regular file, or none yet. The path has no link in it.
    File(PathBuf),
    /// What cannot be replaced: a device, a pipe, or a file that was handed over open.
    Stream,
}

impl OutputFile {
    /// How the name of a draft starts. Only a process that is killed while it writes leaves one behind.
    pub const DRAFT_PREFIX: &str = ".tickwood-draft-";

    /// Names the file. Nothing is touched yet.
    pub fn new(path: impl AsRef<Path>) -> OutputFile {
        OutputFile { path: path.as_ref().to_owned() }
    }

    /// Makes sure that it is none of the program's `other` files, such as those that it reads.
    ///
    /// # Errors
    /// If it is one of them, under any spelling of its path or through a link.
    pub fn apart_from(self, others: impl IntoIterator<Item: AsRef<Path>>) -> io::Result<OutputFile> {
        let Some(own) = Identity::of(&self.path) else { return Ok(self) };
        match others.into_iter().find(|other| Identity::of(other.as_ref()).as_ref() == Some(&own)) {
            Some(other) => {
                let other = quote(&other.as_ref().to_string_lossy());
                let message = format!("that would overwrite the input {other}; write to another file");
                Err(io::Error::new(io::ErrorKind::InvalidInput, message))
            }
            None => Ok(self),
        }
    }

    /// Writes it, in a folder that exists.
    ///
    /// # Errors
    /// If the file or its folder cannot be written. The file is then as it was.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let contents = contents.as_ref();
        match target(&self.path)? {
            Target::File(path) => replace(&path, contents),
            Target::Stream => OpenOptions::new().append(true).open(&self.path)?.write_all(contents),
        }
    }
}

/// Follows links by hand, because the last one may lead to a file that is yet to be made.
fn target(path: &Path) -> io::Result<Target> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(Target::Stream);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..LINKS {
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_folder) else {
            return Err(io::ErrorKind::IsADirectory.into());
        };
        let folder = folder.canonicalize()?;
        // `/dev/stdout` leads through one of these, and after `>> log` on to a regular file.
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(Target::Stream);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Target::File(folder.join(name))),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Renaming would also replace a file that its owner has made read-only.
    let old = match OpenOptions::new().write(true).open(path) {
        Ok(old) => Some(old.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // `RandomState` is the standard library's only source of chance.
    let name = format!("{}{:016x}", OutputFile::DRAFT_PREFIX, RandomState::new().hash_one(path));
    let draft_path = path.with_file_name(name);
    let draft = File::create_new(&draft_path)?;
    let outcome = fill(draft, contents, old.as_ref()).and_then(|()| fs::rename(&draft_path, path));
    outcome.inspect_err(|_| drop(fs::remove_file(&draft_path)))
}

fn fill(mut draft: File, contents: &[u8], old: Option<&fs::Metadata>) -> io::Result<()> {
    if let Some(old) = old {
        inherit(&draft, old);
    }
    draft.write_all(contents)?;
    draft.sync_all()
}

/// As far as it is allowed: only an administrator gives files away, and some disks have no permissions.
fn inherit(draft: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    let _ = draft.set_permissions(old.permissions());
}

/// Equal for every way of naming one file.
#[derive(PartialEq)]
enum Identity {
    #[cfg(unix)]
    Inode {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

impl Identity {
    /// `None` for a stream, where writing replaces nothing.
    fn of(path: &Path) -> Option<Identity> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => None,
            #[cfg(unix)]
            Ok(found) => {
                use std::os::unix::fs::MetadataExt;
                Some(Identity::Inode { device: found.dev(), number: found.ino() })
            }
            #[cfg(not(unix))]
            Ok(_) => path.canonicalize().ok().map(Identity::Path),
            Err(_) => Identity::once_made(path),
        }
    }

    /// What the path will name once its missing folders are made: `new/../a.xml` is then `a.xml`.
    fn once_made(path: &Path) -> Option<Identity> {
        let mut resolved = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            match part {
                std::path::Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(part),
            }
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
        match target(&resolved) {
            _ if resolved.exists() => Identity::of(&resolved),
            Ok(Target::File(linked)) => Some(Identity::Path(linked)),
            Ok(Target::Stream) | Err(_) => Some(Identity::Path(resolved)),
        }
    }
}
