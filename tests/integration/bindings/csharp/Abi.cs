// Prints the binding's view of the ABI as C that compiles only if framewatch.h agrees.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Framewatch;

static class Abi
{
    static readonly Dictionary<Type, string> CTypes = new Dictionary<Type, string>
    {
        [typeof(void)] = "void",
        [typeof(byte)] = "bool",
        [typeof(uint)] = "uint32_t",
        [typeof(ulong)] = "uint64_t",
        [typeof(double)] = "double",
        [typeof(UIntPtr)] = "size_t",
        [typeof(IntPtr)] = "fw_client *",
        [typeof(byte[])] = "char *",
        [typeof(Role)] = "fw_role",
        [typeof(Native.Options).MakeByRefType()] = "fw_options *",
        [typeof(Native.Stats).MakeByRefType()] = "fw_client_stats *",
        [typeof(HudSummary).MakeByRefType()] = "fw_hud_summary *",
    };

    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    static void Check(string condition) => Console.WriteLine($"_Static_assert({condition}, \"\");");

    static void CheckStruct<T>(string name)
    {
        Check($"sizeof({name}) == {Marshal.SizeOf<T>()}");
        foreach (FieldInfo field in typeof(T).GetFields())
        {
            Check($"offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf<T>(field.Name)}");
            Check($"_Generic((({name} *)0)->{Snake(field.Name)}, double: 1, default: 0) == "
                + (field.FieldType == typeof(double) ? 1 : 0));
        }
    }

    static void CheckEnum<T>(string name, string prefix)
    {
        string cases = "";
        foreach (object value in Enum.GetValues(typeof(T)))
        {
            Check($"{prefix}{Snake(value.ToString()).ToUpperInvariant()} == {(int)value}");
            cases += $"case {(int)value}:;";
        }
        Console.WriteLine("void all_" + name + "(" + name + " value) { switch (value) { " + cases + " } }");
    }

    static string CType(ParameterInfo parameter)
    {
        Type type = parameter.ParameterType;
        return ((type.IsByRef || type.IsArray) && !parameter.IsOut ? "const " : "") + CTypes[type];
    }

    public static void Print()
    {
        CheckStruct<Native.Options>("fw_options");
        CheckStruct<Native.Stats>("fw_client_stats");
        CheckStruct<HudSummary>("fw_hud_summary");
        CheckEnum<Role>("fw_role", "FW_ROLE_");
        CheckEnum<HudState>("fw_hud_state", "FW_HUD_");
        Check($"FW_HUD_TEXT_BYTES == {Native.HudTextBytes}");
        foreach (MethodInfo method in typeof(Native).GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
        {
            if (method.Name.StartsWith("fw_", StringComparison.Ordinal))
            {
                string parameters = string.Join(", ", method.GetParameters().Select(CType).DefaultIfEmpty("void"));
                // An IntPtr stands for a string too, where the marshaller must not free it.
                string result = method.Name == "fw_version" ? "const char *" : CTypes[method.ReturnType];
                Console.WriteLine($"{result} {method.Name}({parameters});");
            }
        }
    }
}
