// Built as explorer.exe, this runs codexd's logon entry as Windows does: as a
// child of a process with that name.
#include <windows.h>

int main(void) {
	char command[1024];
	DWORD size = sizeof command, code;
	STARTUPINFOA startup = {sizeof startup};
	PROCESS_INFORMATION child;
	if (RegGetValueA(HKEY_CURRENT_USER, "Software\\Microsoft\\Windows\\CurrentVersion\\Run", "codexd", RRF_RT_REG_SZ, NULL, command, &size) ||
	    !CreateProcessA(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
		return 9;
	WaitForSingleObject(child.hProcess, INFINITE);
	GetExitCodeProcess(child.hProcess, &code);
	return code;
}
