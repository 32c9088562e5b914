/* The driver behind the forwarder is Linux's, and knows neither Windows's paths nor its streams. */
#ifndef CLPROBE_TESTS_WINDOWS_LINUX_H
#define CLPROBE_TESTS_WINDOWS_LINUX_H

/* The caller frees the result. */
char *options_to_linux(const char *options);
/* These two keep the text's length, and so its columns. */
void includes_to_linux(char *text);
void log_to_windows(char *log);
/* Wine leaves the Linux process's directory and environment as they were at its start. */
void follow_working_directory(void);
void follow_cache_variable(void);
/* Passes on to Windows's standard streams what the driver has printed since the last call. */
void relay_output(void);

#endif
