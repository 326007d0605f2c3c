//! What Windows and macOS need before the window behaves as their users expect.

/// Closes a console that Windows opened for this program alone, and returns whether a console is left.
///
/// The program is built for the console, because shells neither wait for any other kind nor show what it prints.
/// Its manifest tells Windows 11 to open no console for it, and older versions open one that is closed here.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no calls for the console")]
pub fn leave_own_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut process = 0;
    // SAFETY: The list has room for the one id that the call is allowed to write.
    let sharers = unsafe { GetConsoleProcessList(&raw mut process, 1) };
    if sharers == 1 {
        // SAFETY: The call takes no arguments, and printing without a console is only ignored.
        unsafe { FreeConsole() };
    }
    sharers > 1
}

#[cfg(not(windows))]
pub fn leave_own_console() -> bool {
    true
}

/// Has the menu's Quit, which owns Cmd+Q, close the window. It would otherwise end the program with no close request.
#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "AppKit cannot check that a menu item's target knows its action")]
pub fn make_quit_ask_first() {
    use objc2::{MainThreadMarker, sel};
    let Some(main_thread) = MainThreadMarker::new() else { return };
    let application = objc2_app_kit::NSApplication::sharedApplication(main_thread);
    let (Some(bar), Some(window)) = (application.mainMenu(), application.windows().firstObject()) else { return };
    let menus = bar.itemArray().to_vec().into_iter().filter_map(|item| item.submenu());
    for item in menus.flat_map(|menu| menu.itemArray().to_vec()) {
        if item.action() == Some(sel!(terminate:)) {
            // SAFETY: Every window answers `performClose:`, and the item holds its target weakly.
            unsafe {
                item.setTarget(Some(&window));
                item.setAction(Some(sel!(performClose:)));
            }
        }
    }
}

#[cfg(not(target_os = "macos"))]
pub fn make_quit_ask_first() {}
