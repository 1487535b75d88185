//! The other spellings that a path has on Windows.

use std::path::PathBuf;

/// A path as a shell or a client gives it.
pub fn native_path(typed: &str) -> PathBuf {
    let respelled = if cfg!(windows) { with_drive(typed) } else { None };
    respelled.as_deref().unwrap_or(typed).into()
}

/// Git Bash writes `/c/a`, Cygwin `/cygdrive/c/a`, an editor `/c:/a`, and Windows itself `\\?\C:\a`.
fn with_drive(typed: &str) -> Option<String> {
    let rest = ["/cygdrive/", r"\\?\", "//?/", "/"].iter().find_map(|it| typed.strip_prefix(it))?;
    let (drive, below) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
    let letter = drive.strip_suffix(':').unwrap_or(drive);
    let is_drive = matches!(letter.as_bytes(), [byte] if byte.is_ascii_alphabetic());
    is_drive.then(|| format!("{}:/{below}", letter.to_uppercase()))
}

#[test]
fn a_drive_has_one_spelling() {
    for typed in ["/c/work", "/C:/work", "/cygdrive/c/work", r"\\?\C:\work"] {
        assert_eq!(with_drive(typed).as_deref(), Some("C:/work"), "{typed}");
    }
    for typed in ["/tmp/c", "c/work", "//c/share", "/", "/1/a"] {
        assert_eq!(with_drive(typed), None, "{typed}");
    }
}
