package sqlite

// setOpenFileLock is F_OFD_SETLK, which package unix lacks for this system.
const setOpenFileLock = 90
