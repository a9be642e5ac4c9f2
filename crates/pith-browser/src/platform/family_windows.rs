//! A child and all that it starts, as a job.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};

use tokio::process::{Child, Command};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};

/// Processes that end with us, however we end: the system kills them when the job's handle closes.
pub struct Family {
    job: Option<OwnedHandle>,
}

impl Family {
    /// Starts the first of them.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the result is null or a new handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (handle, size) = (job.as_raw_handle(), size_of_val(&limits) as u32);
        let mut child = command.spawn()?;
        // SAFETY: both handles are open, and `limits` has the type and size that its class asks for.
        let joined = child.raw_handle().is_some_and(|process| unsafe {
            SetInformationJobObject(handle, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(handle, process) != 0
        });
        if !joined {
            let error = io::Error::last_os_error();
            let _ = child.start_kill();
            return Err(error);
        }
        Ok((child, Self { job: Some(job) }))
    }

    /// The process by which [`super::kill_family`] knows them.
    pub(crate) fn leader(&self, first: &Child) -> Option<u32> {
        first.id()
    }

    /// Kills those that are left.
    pub async fn end(&mut self, _first: &Child) {
        self.job.take();
    }
}
