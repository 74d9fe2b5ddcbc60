//! The port and the token, and the file in which they outlast a restart.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use serde::{Deserialize, Serialize};

use super::failure;
use crate::base::error::{Diagnostic, display_path};

/// So many copies of one game can run at once, and each keep an address.
const MOST_KEPT: usize = 8;
const TOKEN_DIGITS: usize = 32;
const FILE_BYTES: u64 = 4096;
const NAME_CHARACTERS: usize = 48;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Address {
    pub port: u16,
    pub token: String,
}

impl Address {
    fn is_sound(&self) -> bool {
        let is_hex = self.token.bytes().all(|digit| digit.is_ascii_hexdigit());
        self.port != 0 && self.token.len() == TOKEN_DIGITS && is_hex
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://127.0.0.1:{}/?token={}", self.port, self.token)
    }
}

pub(super) struct Opened {
    pub listener: TcpListener,
    pub address: Address,
    /// Why the address will not outlast a restart. That is no reason to keep a game from starting.
    pub warning: Option<String>,
}

/// 128 bits from the system, in hexadecimal.
pub(super) fn random_text() -> Result<String, Diagnostic> {
    let mut bytes = [0; TOKEN_DIGITS / 2];
    getrandom::fill(&mut bytes).map_err(|error| failure(format!("cannot draw a random token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Listens at an address that the game of this name has had, or else at a new one, which it keeps.
pub(super) fn open(name: &str, port: Option<u16>, folder: Option<&Path>) -> Result<Opened, Diagnostic> {
    if port == Some(0) {
        return open_new(0);
    }
    let file = folder.map(Path::to_owned).or_else(users_folder).map(|folder| folder.join(file_name(name)));
    let mut kept = file.as_deref().and_then(read).unwrap_or_default();
    for address in kept.iter().filter(|address| port.is_none_or(|port| port == address.port)) {
        if let Ok(listener) = listen(address.port) {
            return Ok(Opened { listener, address: address.clone(), warning: None });
        }
    }
    let opened = open_new(port.unwrap_or(0))?;
    kept.truncate(MOST_KEPT - 1);
    kept.push(opened.address.clone());
    let problem = match file {
        Some(file) => write(&file, &kept).err().map(|error| format!("{}: {error}", display_path(&file))),
        None => Some("there is no home folder to keep it in".to_owned()),
    };
    let warning = problem.map(|problem| format!("This address will not outlast a restart: {problem}"));
    Ok(Opened { warning, ..opened })
}

fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

fn open_new(port: u16) -> Result<Opened, Diagnostic> {
    let refusal = |error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => failure(format!("port {port} is in use"))
            .with_help("close the program that has it, or choose another port, or none"),
        _ => failure(format!("cannot listen on port {port}: {error}")),
    };
    let listener = listen(port).map_err(refusal)?;
    let address = Address { port: listener.local_addr().map_err(refusal)?.port(), token: random_text()? };
    Ok(Opened { listener, address, warning: None })
}

fn users_folder() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA"));
    Some(state.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("tickwood"))
}

/// Games whose names come to the same file share its addresses, as copies of one game do.
fn file_name(game: &str) -> String {
    let plain = |character: char| if character.is_alphanumeric() { character } else { '-' };
    format!("debugger-{}.json", game.chars().take(NAME_CHARACTERS).map(plain).collect::<String>())
}

/// `None` if the file is missing or damaged, or if others could read it. It is then made anew.
fn read(file: &Path) -> Option<Vec<Address>> {
    let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
    if !is_private(&metadata) {
        return None;
    }
    let contents = io::BufReader::new(fs::File::open(file).ok()?.take(FILE_BYTES));
    let kept: Vec<Address> = serde_json::from_reader(contents).ok()?;
    kept.iter().all(Address::is_sound).then_some(kept)
}

#[cfg(unix)]
fn is_private(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o077 == 0
}

/// Elsewhere a file takes the rights of its folder, which is the user's own.
#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}

fn write(file: &Path, kept: &[Address]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // Only its owner can read such a draft, from the moment that it is made.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&serde_json::to_vec(kept)?)?;
    draft.persist(file)?;
    Ok(())
}
