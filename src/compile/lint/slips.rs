//! Which names are one slip of the finger apart, as opposed to two of a family such as `goal_x` and `goal_y`.

/// A name as it is sorted, so that its slips lie near it.
pub(super) fn folded(name: &str) -> String {
    let kept = name.char_indices().filter(|&(at, letter)| at == 0 || letter != '_');
    kept.flat_map(|(_, letter)| letter.to_lowercase()).collect()
}

/// Whether one letter is added, changed or swapped with the next. The first letter is seldom wrong.
pub(super) fn is_one_letter_off(first: &str, second: &str) -> bool {
    let (short, long) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    if long.len() - short.len() > 1 || long.len() < 4 || !long.is_ascii() || !short.is_ascii() {
        return false;
    }
    let (short, long) = (short.as_bytes(), long.as_bytes());
    let at = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    if at == 0 || at == long.len() {
        return false;
    }
    // A letter that stands alone, a capital or a digit tells the members of a family apart.
    let stands_alone = long[at - 1] == b'_' && long.get(at + 1).is_none_or(|&next| next == b'_');
    let is_plain = |letter: u8| letter.is_ascii_lowercase() && !stands_alone;
    let is_last = at + 1 == long.len();
    if short.len() < long.len() {
        let is_another_word = is_last && (long[at] == b's' || short.len() < 4);
        return short[at..] == long[at + 1..] && is_plain(long[at]) && !is_another_word;
    }
    let is_swap = !is_last
        && short[at] == long[at + 1]
        && short[at + 1] == long[at]
        && short[at + 2..] == long[at + 2..];
    let is_axis = is_last && b"xyz".contains(&short[at]) && b"xyz".contains(&long[at]);
    let is_change = short[at + 1..] == long[at + 1..] && long.len() > 4 && !is_axis;
    is_plain(short[at]) && is_plain(long[at]) && (is_swap || is_change)
}
