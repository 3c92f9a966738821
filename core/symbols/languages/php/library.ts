import { type Library, words } from "../../language.ts";

/** What PHP itself defines. */
export const LIBRARY: Library = {
  source: "<?php",
  globals: words(
    `abs ceil floor round max min pow sqrt intdiv fmod count sizeof range compact extract implode explode join trim ltrim
    rtrim sprintf printf vsprintf substr ucfirst lcfirst ucwords nl2br wordwrap number_format htmlspecialchars chr ord
    sort rsort usort uasort uksort ksort asort shuffle in_array current key next reset end time date microtime mktime
    sleep usleep rand md5 sha1 crc32 hash uniqid serialize unserialize intval floatval boolval gettype getenv header
    basename dirname realpath glob mkdir rmdir unlink rename copy touch file fopen fclose fread fwrite fgets fputcsv
    assert define constant log exp pack unpack urlencode urldecode var_dump var_export print_r`,
  ),
  universalMembers: new Set(),
};

/** Families of built-in functions, which a call falls back to when its namespace loses a function of that name. */
export const BUILT_IN_FUNCTION =
  /^(str_(contains|starts_with|ends_with|i?replace|pad|repeat|split)|str(len|i?pos|to\w+|n?cmp|val)|is_(array|string|int|float|bool|null|numeric|callable|object|dir|file|iterable|countable)|(array|mb|preg|ctype|curl|stream|socket|openssl|random|spl|ob|ini|iterator|base64)_\w+|json_(en|de)code|file_(exists|[gp][eu]t_contents)|get_(class|debug_type))$/;
