//! The library of holm: its sources and their certificates.
