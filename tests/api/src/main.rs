//! Prints the public API of a crate, one item a line, from the rustdoc JSON file that is its argument.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("give the path of a rustdoc JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    // Auto traits other than these two are no promise worth a line for every type.
    let is_noise = |line: &String| {
        ["Freeze", "Unpin", "UnwindSafe"].iter().any(|noise| line.contains(&format!("{noise} for ")))
    };
    api.items().map(ToString::to_string).filter(|line| !is_noise(line)).for_each(|line| println!("{line}"));
    Ok(())
}
