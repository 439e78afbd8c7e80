//! The files that macOS asks Shoal to open, after a double-click in the Finder or a drop on the Dock's icon.
//!
//! Other systems name such a file on the command line. macOS tells the application's delegate instead. winit 0.30 owns
//! that delegate and ignores the message, so a method for it is added to winit's class.

use std::path::PathBuf;
use std::sync::OnceLock;

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{class, msg_send, sel};
use objc2_foundation::{NSArray, NSURL};

type Receiver = Box<dyn Fn(PathBuf) + Send + Sync>;
type OpenUrls = extern "C-unwind" fn(*mut AnyObject, Sel, *mut AnyObject, &NSArray<NSURL>);

static RECEIVER: OnceLock<Receiver> = OnceLock::new();

extern "C-unwind" fn open_urls(_: *mut AnyObject, _: Sel, _: *mut AnyObject, urls: &NSArray<NSURL>) {
    if let Some(receive) = RECEIVER.get() {
        urls.iter().filter_map(|url| url.to_file_path()).for_each(receive);
    }
}

/// Call this on the main thread, after the event loop has been made and before it runs.
pub(super) fn send_opened_files_to(receiver: impl Fn(PathBuf) + Send + Sync + 'static) {
    RECEIVER.get_or_init(|| Box::new(receiver));
    // SAFETY: the messages are those of NSApplication, and the encoding "v@:@@" is the signature of `open_urls`.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        let Some(delegate) = delegate.as_ref() else { return };
        let class: *const AnyClass = delegate.class();
        let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
        objc2::ffi::class_addMethod(class.cast_mut(), sel!(application:openURLs:), method, c"v@:@@".as_ptr());
        // The application may have noted what its delegate responds to when it was first set.
        let () = msg_send![application, setDelegate: delegate];
    }
}
