//! Writing a lesson, answering one, and printing one.
