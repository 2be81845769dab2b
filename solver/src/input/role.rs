//! What a name means, whether it heads a column, keys a JSON field, or labels a line.

/// What stands under a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    State,
    Scramble,
    /// A state that a goal may follow. In a table it could also be a time, so its cells decide.
    Start,
    /// A state, if its cells agree.
    Board,
    /// Moves that solve the state.
    Algorithm,
    Goal,
    /// The goal, if it is a state and stands with a start.
    End,
    /// The event or puzzle that the instance is for.
    Event,
    /// The same, if it names a puzzle.
    Kind,
    Size,
    Width,
    Height,
    /// The number of instances.
    Count,
    Label,
    Solution,
    /// Something that is known to be no state.
    Remark,
}

/// Names with more bytes than this have no role.
const LONGEST: usize = 48;

impl Role {
    /// The role of a column or field, such as `state`, `initial_state` or `goalBoard`.
    pub(super) fn of_column(name: &str) -> Option<Self> {
        Self::of_word(name).or_else(|| Self::of_words(&words(name)))
    }

    /// The role of a label or heading, which may be numbered, as in `Goal 2`.
    pub(super) fn of_label(label: &str) -> Option<Self> {
        let remark = label.find('(').filter(|&at| at > 0 && label[at..].contains(')'));
        let mut words = words(&label[..remark.unwrap_or(label.len())]);
        words.retain(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        match &words[..] {
            [end, state] if (end == "end" || end == "final") && is_filler(state) => {
                Some(Self::Goal)
            }
            words => Self::of_words(words),
        }
    }

    /// Whether it changes the question that an instance asks.
    pub(super) fn is_premise(self) -> bool {
        matches!(self, Self::Goal | Self::End) || self.is_about_the_puzzle()
    }

    pub(super) fn is_about_the_puzzle(self) -> bool {
        matches!(self, Self::Event | Self::Kind | Self::Size | Self::Width | Self::Height)
    }

    fn of_words(words: &[String]) -> Option<Self> {
        if let [word] = words {
            return Self::of_word(word);
        }
        let telling: Vec<&str> =
            words.iter().map(String::as_str).filter(|word| !is_filler(word)).collect();
        match telling[..] {
            [] => words.iter().any(|word| word == "state").then_some(Self::Board),
            ["event", "id" | "name" | "type"] => Some(Self::Event),
            [word] => Self::of_word(word).map(|role| match role {
                Self::State | Self::Scramble => Self::Board,
                Self::Label => Self::Remark,
                Self::Solution if words.iter().any(|word| word == "state") => Self::End,
                role => role,
            }),
            _ => None,
        }
    }

    fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "state" | "facelets" => Self::State,
            "scramble" => Self::Scramble,
            "start" | "starting" | "initial" | "init" | "from" => Self::Start,
            "board" | "setup" | "scrambled" => Self::Board,
            "alg" | "algorithm" => Self::Algorithm,
            "goal" | "goals" | "target" | "targets" | "desired" => Self::Goal,
            "end" | "final" | "finish" | "solved" | "to" | "destination" => Self::End,
            "event" | "eventid" => Self::Event,
            "puzzle" | "cube" | "type" => Self::Kind,
            "size" | "shape" | "dim" | "dims" | "dimension" | "dimensions" => Self::Size,
            "width" | "cols" | "columns" => Self::Width,
            "height" | "rows" => Self::Height,
            "count" => Self::Count,
            "id" | "name" => Self::Label,
            "solution" | "solutions" | "answer" | "expected" | "output" => Self::Solution,
            "optimal" | "length" | "cost" | "depth" | "distance" | "difficulty" | "time"
            | "date" | "penalty" | "comment" | "note" | "notes" | "title" | "description"
            | "author" | "source" | "version" | "seed" | "index" | "unnamed" | "tags" => {
                Self::Remark
            }
            _ => return None,
        })
    }
}

/// Whether a word adds nothing to the one beside it, as in `goal state` or `the target board`.
pub(super) fn is_filler(word: &str) -> bool {
    const FILLERS: &str = "the is of for your please enter state states board boards puzzle cube \
                           grid matrix node tiles pattern position config configuration layout string";
    FILLERS.split(' ').any(|filler| filler == word)
}

/// A name's words and numbers in small letters, however they are joined. A long text has none.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for c in name.chars().take_while(|_| name.len() <= LONGEST) {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == c.is_numeric()
            && !(last.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        last = c;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_however_it_is_spelled() {
        for name in ["Goal", "goal_state", "goalBoard", "The target is", "**GOAL STATE**"] {
            assert_eq!(Role::of_column(name), Some(Role::Goal), "{name}");
        }
        for name in ["near goal", "scrambleId", "start time", "goal 2"] {
            assert_eq!(Role::of_column(name), None, "{name}");
        }
        assert_eq!(Role::of_label("Goal 2:"), Some(Role::Goal));
        assert_eq!(Role::of_column("eventId"), Some(Role::Event));
    }
}
