import { words } from "../../language.ts";

const SIZES = "size_t NULL";
const SIGNED = "int8_t int16_t int32_t int64_t";
const SYSTEM_TYPES = `size_t ssize_t off_t pid_t mode_t time_t clock_t ${SIGNED}`;
const INTEGERS = `${SIGNED} uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t SIZE_MAX INT8_MAX
  INT16_MAX INT32_MAX INT64_MAX INT16_MIN INT32_MIN INT64_MIN UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX UINT32_C UINT64_C`;
const SEEKING = "SEEK_SET SEEK_CUR SEEK_END";
const CASES = "strcasecmp strncasecmp";
const TIME =
  `${SIZES} time_t clock_t pid_t tm timespec time clock difftime mktime strftime gmtime localtime ctime asctime
  gmtime_r localtime_r nanosleep clock_gettime CLOCKS_PER_SEC CLOCK_MONOTONIC CLOCK_REALTIME`;

/** The common names of each standard header, with those that it brings from others in the usual C libraries. */
export const STANDARD_HEADERS = new Map(
  Object.entries({
    "assert.h": "assert static_assert",
    "ctype.h":
      "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper",
    "errno.h": "errno EINVAL ENOMEM ENOENT ERANGE EDOM EAGAIN EINTR EEXIST EIO ENOSPC EPERM EACCES EBUSY EOVERFLOW",
    "float.h": "DBL_MAX DBL_MIN DBL_EPSILON FLT_MAX FLT_MIN FLT_EPSILON",
    "inttypes.h": `${INTEGERS} PRId32 PRId64 PRIu8 PRIu16 PRIu32 PRIu64 PRIx32 PRIx64 strtoimax strtoumax`,
    "limits.h":
      `CHAR_BIT CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN
      ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX PATH_MAX`,
    "math.h":
      `sqrt sqrtf cbrt pow powf exp expf log logf log2 log10 sin sinf cos cosf tan asin acos atan atan2 sinh cosh
      tanh hypot floor floorf ceil ceilf round roundf lround trunc fabs fabsf fmod fmin fminf fmax fmaxf isnan isinf
      isfinite sinhf tanf tanhf atan2f logb log1p log2f log10f exp2 expm1 hypotf truncf fmodf lrint rint llround
      nearbyint copysign frexp ldexp modf remainder signbit NAN INFINITY HUGE_VAL M_PI M_E`,
    "setjmp.h": "jmp_buf setjmp longjmp",
    "stdarg.h": "va_list va_start va_arg va_end va_copy",
    "stdbool.h": "bool true false",
    "stddef.h": `${SIZES} ptrdiff_t wchar_t max_align_t offsetof`,
    "stdint.h": INTEGERS,
    "stdio.h":
      `${SIZES} ${SEEKING} ssize_t off_t va_list FILE EOF BUFSIZ stdin stdout stderr printf fprintf sprintf snprintf
      vprintf vfprintf vsprintf vsnprintf scanf fscanf sscanf puts fputs putchar fputc putc getchar fgetc getc ungetc
      fgets getline fopen freopen fdopen fclose fflush fread fwrite fseek ftell rewind feof ferror fileno perror remove
      rename tmpfile setvbuf`,
    "stdlib.h":
      `${SIZES} ${SYSTEM_TYPES} timespec wchar_t malloc calloc realloc free aligned_alloc exit abort atexit getenv
      setenv system atoi atol atoll atof strtol strtoll strtoul strtoull strtod strtof abs labs llabs div qsort bsearch
      rand srand RAND_MAX EXIT_SUCCESS EXIT_FAILURE`,
    "string.h":
      `${SIZES} ${CASES} memcpy memmove memset memcmp memchr strlen strnlen strcpy strncpy strcat strncat strcmp
      strncmp strcoll strchr strrchr strstr strspn strcspn strpbrk strtok strtok_r strsep strdup strndup strerror`,
    "strings.h": `size_t ${CASES}`,
    "sys/types.h": `${SYSTEM_TYPES} timespec`,
    "time.h": TIME,
    "unistd.h":
      `${SIZES} ${SEEKING} ssize_t off_t pid_t intptr_t read write close lseek unlink access pipe dup dup2 fork
      getpid getcwd chdir isatty sleep usleep getopt optarg optind STDIN_FILENO STDOUT_FILENO STDERR_FILENO`,
  }).map(([header, names]) => [header, words(names)]),
);
