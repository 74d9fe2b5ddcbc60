/// What a node reports after a tick.
///
/// ```
/// use tickwood::Status;
///
/// assert_eq!(Status::from(3 > 2), Status::Success);
/// assert_eq!(Status::from(None::<Status>), Status::Failure);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Status {
    /// The node is done, and did what it is for.
    Success,
    /// The node is done, and did not.
    Failure,
    /// The node needs another tick.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Status::Success } else { Status::Failure }
    }
}

/// `None` is a failure, so a helper that reads ports with `?` converts with `.into()`.
impl<T: Into<Status>> From<Option<T>> for Status {
    #[inline]
    fn from(status: Option<T>) -> Self {
        status.map_or(Status::Failure, Into::into)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

/// A [`Status`], or the "skipped" that only the engine and its observers see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Success,
    Failure,
    Running,
    Skipped,
}

impl Outcome {
    pub(crate) const ALL: [Outcome; 4] =
        [Outcome::Success, Outcome::Failure, Outcome::Running, Outcome::Skipped];

    /// `None` when skipped.
    #[inline]
    pub(crate) fn status(self) -> Option<Status> {
        match self {
            Outcome::Success => Some(Status::Success),
            Outcome::Failure => Some(Status::Failure),
            Outcome::Running => Some(Status::Running),
            Outcome::Skipped => None,
        }
    }

    pub(crate) fn is_result(self) -> bool {
        matches!(self, Outcome::Success | Outcome::Failure)
    }
}

impl From<Status> for Outcome {
    #[inline]
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Outcome::Success,
            Status::Failure => Outcome::Failure,
            Status::Running => Outcome::Running,
        }
    }
}

impl From<bool> for Outcome {
    #[inline]
    fn from(succeeded: bool) -> Self {
        Status::from(succeeded).into()
    }
}
