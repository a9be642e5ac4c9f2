//! The placeholders in a console message, as the Console Standard has them.

/// The arguments of a call such as `console.log`, each as text, in one message. A first argument that is a string may
/// have placeholders for the others.
pub fn message(arguments: &[String], starts_with_string: bool) -> String {
    let Some((format, values)) = arguments.split_first().filter(|(_, values)| starts_with_string && !values.is_empty())
    else {
        return arguments.join(" ");
    };
    let mut values = values.iter();
    let mut message = String::new();
    let mut characters = format.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('%', Some('%')) => message.extend(characters.next()),
            ('%', Some(&kind @ ('s' | 'd' | 'i' | 'f' | 'o' | 'O' | 'c'))) if values.len() > 0 => {
                characters.next();
                // The value for `%c` is a style.
                message.extend(values.next().filter(|_| kind != 'c').map(String::as_str));
            }
            _ => message.push(character),
        }
    }
    for value in values {
        message.push(' ');
        message.push_str(value);
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_take_the_values_in_order() {
        for (arguments, shown) in [
            (&["%s has %d", "Ann", "3", "more"][..], "Ann has 3 more"),
            (&["%cStop%c now", "color: red", ""], "Stop now"),
            (&["100%% of %s, %s, 5% %x", "%s"], "100% of %s, %s, 5% %x"),
            (&["%s alone"], "%s alone"),
        ] {
            let arguments: Vec<String> = arguments.iter().map(|&text| text.to_owned()).collect();
            assert_eq!(message(&arguments, true), shown);
        }
    }
}
