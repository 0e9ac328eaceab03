#include "pins.h"

#include <stdio.h>

/* Sets of lines are JSON objects, which keep the order of their keys. */
static json_t *noted;

bool is_pinning(void) {
    return getenv("FRAMEWATCH_PIN") != NULL;
}

void surface_add(const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    noted = noted ? noted : json_object();
    json_object_set_new(noted, line, json_true());
}

void surface_add_json(const char *path, const json_t *found) {
    static const char *const TYPES[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "any"};
    surface_add("%s: %s", path, TYPES[json_typeof(found)]);
    char inner[256];
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)found, key, member) {
        snprintf(inner, sizeof inner, "%s.%s", path, key);
        surface_add_json(inner, member);
    }
    snprintf(inner, sizeof inner, "%s[]", path);
    for (size_t i = 0; i < json_array_size(found); i++) {
        surface_add_json(inner, json_array_get(found, i));
    }
}

static bool is_untyped(const char *line) {
    const char *type = strstr(line, ": ");
    return type && strcmp(type, ": any") == 0;
}

/* Whether the set gives the line's path a type other than `any`. */
static bool has_typed(json_t *lines, const char *line) {
    const char *type = strstr(line, ": "), *each;
    json_t *unused;
    json_object_foreach(type ? lines : NULL, each, unused) {
        if (strncmp(each, line, (size_t)(type - line) + 2) == 0 && !is_untyped(each)) {
            return true;
        }
    }
    return false;
}

static json_t *read_pins(const char *path) {
    json_t *pins = json_object();
    for (char *rest = (char *)file_text(path), *line; (line = strsep(&rest, "\n"));) {
        if (line[0]) {
            json_object_set_new(pins, line, json_true());
        }
    }
    return pins;
}

static size_t count_breaks(json_t *pins) {
    size_t breaks = 0;
    const char *line;
    json_t *unused;
    json_object_foreach(pins, line, unused) {
        if (!json_object_get(noted, line) && !(is_untyped(line) && has_typed(noted, line))) {
            print_error("gone: %s\n", line);
            breaks++;
        }
    }
    json_object_foreach(noted, line, unused) {
        if (!json_object_get(pins, line) && !is_untyped(line) && has_typed(pins, line)) {
            print_error("another type than is pinned: %s\n", line);
            breaks++;
        }
    }
    return breaks;
}

static void append_new(json_t *pins, const char *path) {
    FILE *file = fopen(path, "a");
    require(file);
    const char *line;
    json_t *unused;
    json_object_foreach(noted, line, unused) {
        if (!json_object_get(pins, line) && !(is_untyped(line) && has_typed(noted, line))) {
            fprintf(file, "%s\n", line);
        }
    }
    require(fclose(file) == 0);
}

void assert_surface_keeps(const char *name) {
    const char *path = source_path(formatted("tests/data/pins/%s.txt", name));
    json_t *pins = read_pins(path);
    size_t breaks = count_breaks(pins), pinned = json_object_size(pins);
    if (breaks == 0 && is_pinning()) {
        append_new(pins, path);
    }
    json_decref(pins);
    json_object_clear(noted);
    require(pinned > 0 || is_pinning());
    if (breaks > 0) {
        fail_test("this breaks %s in %zu places; see docs/compatibility.md", path, breaks);
    }
}

void assert_json_keeps(const char *path, const json_t *expected, const json_t *found) {
    bool is_kept = json_is_number(expected) && json_is_number(found)
                       ? json_number_value(expected) == json_number_value(found)
                   : json_is_object(expected) ? json_is_object(found)
                   : json_is_array(expected)
                       ? json_is_array(found) && json_array_size(found) == json_array_size(expected)
                       : json_equal(expected, found);
    if (!is_kept) {
        fail_test("%s is %.500s, not %.500s", path,
                  found ? json_dumps(found, JSON_ENCODE_ANY) : "absent",
                  json_dumps(expected, JSON_ENCODE_ANY));
    }
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)expected, key, member) {
        assert_json_keeps(formatted("%s.%s", path, key), member, json_object_get(found, key));
    }
    for (size_t i = 0; i < json_array_size(expected); i++) {
        assert_json_keeps(formatted("%s[%zu]", path, i), json_array_get(expected, i),
                          json_array_get(found, i));
    }
}
