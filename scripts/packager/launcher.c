/* bin\findfn.exe: run the build's own Python with our arguments, streams and exit code.
   A batch file would not do, because cmd.exe rewrites arguments, and many programs cannot start one. */

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST 32768 /* path or command line */

static wchar_t python[LONGEST + 32], command[2 * LONGEST + 64];

/* Ctrl+C reaches Python too, which decides what it means. */
static BOOL WINAPI ignore(DWORD event) { return TRUE; }

static int fail(const char *what) {
  fprintf(stderr, "findfn: cannot %s (Windows error %lu)\n", what, GetLastError());
  return 2;
}

/* Cut a path that ends in bin\findfn.exe down to the build's folder, following any link first. */
static BOOL find_build(wchar_t *path) {
  static wchar_t real[LONGEST];
  if (!GetModuleFileNameW(NULL, path, LONGEST)) return FALSE;
  HANDLE self = CreateFileW(path, 0, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  if ((GetFileAttributesW(path) & FILE_ATTRIBUTE_REPARSE_POINT) &&
      GetFinalPathNameByHandleW(self, real, LONGEST, 0)) {
    /* It starts \\?\C:\ or \\?\UNC\server, and Python wants the usual forms. */
    BOOL is_share = wcsncmp(real + 4, L"UNC\\", 4) == 0;
    wcscpy(path, is_share ? L"\\" : L"");
    wcscat(path, real + (is_share ? 7 : 4));
  }
  CloseHandle(self);
  for (int level = 0; level < 2; level++) {
    wchar_t *last = wcsrchr(path, L'\\');
    if (!last) return FALSE;
    *last = 0;
  }
  return TRUE;
}

/* All that follows the program's name, quoted as it came. */
static const wchar_t *arguments(void) {
  const wchar_t *at = GetCommandLineW();
  for (BOOL is_quoted = FALSE; *at && (is_quoted || (*at != L' ' && *at != L'\t')); at++)
    if (*at == L'"') is_quoted = !is_quoted;
  return at;
}

int wmain(void) {
  if (!find_build(python)) return fail("find its own folder");
  wcscat(python, L"\\python\\python.exe");
  wcscpy(command, L"\"");
  wcscat(command, python);
  wcscat(command, L"\" -I -m findfn.cli");
  wcscat(command, arguments());

  /* Python ends when we are killed. What it starts, such as an editor, is free to go on. */
  HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  SetConsoleCtrlHandler(ignore, TRUE);

  STARTUPINFOW startup;
  PROCESS_INFORMATION child;
  GetStartupInfoW(&startup);
  if (!CreateProcessW(python, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
    return fail("start python\\python.exe, which must be beside the bin folder");
  AssignProcessToJobObject(job, child.hProcess);

  DWORD code = 2;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}
