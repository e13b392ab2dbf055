import * as fc from 'fast-check'
import t from 'tap'
import { Randomness } from '../../server/arm/randomness.ts'
import { Store } from '../../server/arm/store/store.ts'
import { Budget } from '../../server/gateway/csharp/budget.ts'
import { run } from '../../server/gateway/csharp/interpreter.ts'
import { parse } from '../../server/gateway/csharp/parser.ts'
import { Thrown, textOf } from '../../server/gateway/csharp/values.ts'
import { GatewayFailure } from '../../server/gateway/traffic/failures.ts'

const now = () => Date.UTC(2027, 0, 31, 13, 4, 5)
const surroundings = { now, random: new Randomness(new Store(), 1).about('') }
const evaluate = (source, context = null) => run(parse(source), { context, budget: new Budget(), surroundings }, textOf)
const wrapped = (code) => (/;\s*\}?$/.test(code) ? `@{${code}}` : `@(${code})`)

/** Each line is an expression or statements, then `==>` and what C# gives. */
function table(text) {
  return text
    .trim()
    .split('\n')
    .map((line) => line.split(' ==>').map((part) => part.trim()))
}

t.test('expressions give what C# gives', async (t) => {
  const rows = table(String.raw`
    1 + 2 * 3 - 4 % 3 ==> 6
    7 / 2 + "|" + 7 / 2.0 + "|" + -7 / 2 ==> 3|3.5|-3
    int.MaxValue + 1 + "|" + (int.MaxValue + 1L) ==> -2147483648|2147483648
    0.1 + 0.2 ==> 0.3
    (int)3.9 + (int)-1.5 + Convert.ToInt32(2.5) ==> 4
    1 + 2 + "3" + 4 + true + null + 'c' ==> 334Truec
    'a' + 1 ==> 98
    1 < 2 && !(2 <= 1) || false ? "yes" : "no" ==> yes
    false && 1 / 0 == 0 ==> False
    ((string)null)?.Trim().Length ?? -1 ==> -1
    null ?? (string)null ?? "third" ==> third
    (object)"a" is string && !((object)1 is string) && ((object)1 as string) == null ==> True
    $"{1 + 1} {{x}} {(true ? "a" : "b")} {7:D3} {255:x2} {1.5:0.00}" ==> 2 {x} a 007 ff 1.50
    @"a\b""c" + "\u0041\t".Trim() ==> a\b"cA
    "Bearer abc".Split(' ').Last() + "a,,b".Split(new[] { ',' }, StringSplitOptions.RemoveEmptyEntries).Length ==> abc2
    "a b\tc".Split().Length + "|" + string.Compare("a", "B", StringComparison.Ordinal) + "|" + string.Compare("a", "B") ==> 3|31|-1
    "a=b=c".Split(new[] { '=' }, 2)[1] ==> b=c
    "Hello".Substring(1, 3).ToUpper().Replace("L", "$&").PadLeft(7, '.') ==> ..E$&$&
    "/a/".Trim('/') + "abc".IndexOf("C", StringComparison.OrdinalIgnoreCase) + "abc"[1] ==> a2b
    "A".Equals("a", StringComparison.InvariantCultureIgnoreCase) && !"A".Equals("a") ==> True
    string.Format("{0}-{1:D2}", "a", 3) + String.Join(",", new[] { 1, 2 }) + string.IsNullOrEmpty(null) ==> a-031,2True
    new[] { "b", "a", "cc" }.Where(x => x.Length == 1).OrderBy(x => x).Select((x, i) => x + i).First() ==> a0
    new List<string> { "A" }.Contains("a", StringComparer.OrdinalIgnoreCase) ==> True
    new Dictionary<string, int> { { "a", 1 }, ["b"] = 2 }.Sum(pair => pair.Value) ==> 3
    System.Convert.ToBase64String(System.Text.Encoding.UTF8.GetBytes("é:b")) ==> w6k6Yg==
    Uri.EscapeDataString("a b/!") + System.Net.WebUtility.UrlEncode("a b/") + new Uri("https://h/p?q").Query ==> a%20b%2F%21a+b%2F?q
    BitConverter.ToString(SHA1.Create().ComputeHash(new byte[0])).Substring(0, 8) ==> DA-39-A3
    Guid.NewGuid().ToString("N").Length ==> 32
    DateTime.UtcNow.AddMonths(1).ToString("yyyy-MM-dd'T'HH:mm") + "|" + DateTime.UtcNow.ToString("R") ==> 2027-02-28T13:04|Sun, 31 Jan 2027 13:04:05 GMT
    (DateTime.UtcNow - new DateTime(2027, 1, 31)).TotalSeconds + "|" + DateTimeOffset.UtcNow.ToUnixTimeSeconds() ==> 47045|1801400645
    DateTime.Parse("2027-01-01") < DateTime.UtcNow ==> True
    Regex.Match("max-age=60", @"max-age=(?<age>\d+)").Groups["age"]?.Value ==> 60
    Regex.Replace("a1b22", @"(\d+)", "[$1]") + Regex.IsMatch("A", "^a$", RegexOptions.IgnoreCase | RegexOptions.Compiled) ==> a[1]b[22]True
    "Basic dTpwOnE=".AsBasic().Password + ("x".AsJwt() == null) ==> p:qTrue
    (string)JObject.Parse("{'a': {'b': [1, 'x']}}")["a"]["b"][1] + JObject.Parse("{}")["no"]?["x"] ==> x
    JObject.Parse("{\"2\":9007199254740993,\"1\":1.0}").ToString(Newtonsoft.Json.Formatting.None) ==> {"2":9007199254740993,"1":1.0}
    new JObject(new JProperty("a", 1), new JProperty("b", new JArray("x", true))).ToString().Replace("\r\n", "|") ==> {|  "a": 1,|  "b": [|    "x",|    true|  ]|}
    JsonConvert.SerializeObject(new { id = 1, tags = new[] { "a" }, none = (string)null }) ==> {"id":1,"tags":["a"],"none":null}
    JObject.Parse("{a:[{n:2}]}").SelectToken("$.a[0].n").Value<int>() + (int)JToken.Parse("'3'") ==> 5
    var o = JObject.Parse("{a:1,b:2}"); o.Property("a").Remove(); o["c"] = o; o.Add("d", null); return o.ToString(Formatting.None); ==> {"b":2,"c":{"b":2},"d":null}
    var s = ""; foreach (var p in JObject.Parse("{a:1,b:2}")) { s += p.Key + p.Value; } return s; ==> a1b2
    int sum = 0; for (var i = 0; ; i++) { if (i == 2) continue; if (i > 4) break; sum += i; } return sum; ==> 8
    var n = 0; do { n++; } while (n < 3); while (true) { if (--n == 1) return n; } ; ==> 1
    double half = 1; half /= 2; return half; // a comment ==> 0.5
    int n; return int.TryParse("x", out n) || !int.TryParse("12", out var m) ? -1 : m + n; ==> 12
    switch ("b") { case "a": case "b": return 1; default: return 2; } ; ==> 1
    try { return int.Parse("x"); } catch (FormatException e) { return e.Message.Length > 0; } ; ==> True
    using (var h = new HMACSHA256(new byte[] { 1 })) { return h.ComputeHash(new byte[0]).Length; } ; ==> 32
    string[] parts = { "a", "b" }; var b = new StringBuilder(); b.Append(parts[1]).Append(1); return b.ToString(); ==> b1
  `)
  for (const [code, result] of rows)
    t.equal(evaluate(code.includes(' // ') ? `@{${code}\n}` : wrapped(code)), result, code)
})

t.test('exceptions are those of .NET', async (t) => {
  const rows = table(`
    ((string)null).Length ==> NullReferenceException
    1 / (1 - 1) ==> DivideByZeroException
    (int)(object)"1" ==> InvalidCastException
    "a".Substring(2) ==> ArgumentOutOfRangeException
    "a".Insert(2, "b") ==> ArgumentOutOfRangeException
    new DateTime(2027, 2, 30) ==> ArgumentOutOfRangeException
    new Dictionary<string, string>()["constructor"] ==> KeyNotFoundException
    JObject.Parse("[]") ==> JsonReaderException
    int.Parse("99999999999") ==> OverflowException
    throw new InvalidOperationException("no"); ==> InvalidOperationException
    if (false) return 1; ==> CompilationException
  `)
  for (const [code, type] of rows) t.throws(() => evaluate(wrapped(code)), { type }, code)
})

t.test('what is not supported fails by name, and JavaScript is out of reach', async (t) => {
  const rows = table(`
    XDocument.Parse("<a/>") ==> XDocument
    "a".Normalize() ==> String.Normalize()
    "a".Substring("b") ==> String.Substring(String)
    try { return "a".Normalize(); } catch { return "hidden"; } ; ==> String.Normalize()
    Regex.IsMatch("a", "(?=a)") ==> look-ahead
    "a".constructor ==> String.constructor
    new { a = 1 }.__proto__ ==> __proto__
    process.exit(1) ==> process
    1 << 2 ==> character
  `)
  for (const [code, named] of rows) t.throws(() => evaluate(wrapped(code)), { status: 501, message: named }, code)
})

t.test('steps, depth and size are limited', async (t) => {
  const endless = [
    '@{ while (true) { try { } catch { } } }',
    '@{ var s = "ab"; while (true) s += s; }',
    '@{ var a = new JArray(1); while (true) a.Add(a); }',
    '@{ var l = new List<int> { 1 }; while (true) l.AddRange(l); }',
    '@{ var l = new List<object>(); l.Add(l); return JsonConvert.SerializeObject(l); }',
    '@{ object f = null; f = x => new[] { 1 }.Select(f); return new[] { 1 }.Select(f); }',
    '@("a".PadLeft(2000000000))',
    '@(new int[2000000000])',
    '@("a".PadLeft(100000).Replace(" ", "b".PadLeft(100000)))',
    '@(JToken.Parse("[".PadLeft(500, \'[\')))',
    `@(${'('.repeat(5000)}1${')'.repeat(5000)})`,
    `@(1${' + 1'.repeat(5000)})`,
    `@(${'$"{'.repeat(5000)})`,
  ]
  for (const source of endless) t.throws(() => evaluate(source), { code: 'FauxzureLimitExceeded' }, source.slice(0, 70))
  t.equal(evaluate('@(Regex.IsMatch("!".PadLeft(5000, \'a\'), "^(a+)+$"))'), 'False', 'no pattern backtracks')
})

function givesResultOrClearError(source) {
  try {
    return typeof evaluate(source) === 'string'
  } catch (error) {
    if (error instanceof Thrown || error instanceof GatewayFailure) return error.message.length > 0
    throw error
  }
}

t.test('any input gives a result or a clear error', async (t) => {
  const words =
    String.raw`( ) { } [ ] , ; . ?. ?? ? : + - * / == < > && ! = += ++ => " ' $" @" \ 1 0x 2.5 1e 9L x var int
    string new if else for foreach in return try catch switch case null is as out default using do while /* //`.split(
      /\s+/,
    )
  const soup = fc.array(fc.constantFrom(...words), { maxLength: 14 }).map((parts) => parts.join(' '))
  const anyText = fc.oneof(soup, fc.string({ unit: 'binary' }))
  const sources = anyText.chain((code) => fc.constantFrom(code, `@(${code})`, `@{${code}}`))
  await fc.assert(fc.property(sources, givesResultOrClearError), { seed: 8, numRuns: 4000 })

  const values = `null 0 -1 3 9L 2.5 0.0/0 true "" "a,b" "{0}" "(" 'c' DateTime.UtcNow TimeSpan.FromDays(1) new[]{1,2}
    new{a=1} JToken.Parse("{a:[1]}") JToken.Parse("[2]") JToken.Parse("1") x=>x x=>true StringComparison.Ordinal`.split(
    /\s+/,
  )
  const targets = [...values, ...'string int Math Convert Regex DateTime JObject JsonConvert Guid Uri'.split(' ')]
  const members =
    `Split Substring Replace IndexOf Trim PadLeft Format Join Parse TryParse ToString Select Where OrderBy Sum
    Max Round Abs Add AddDays AddMonths Remove Value ToObject SelectToken Match ToInt32 ToDouble ToBoolean ToDateTime Contains
    SerializeObject FromObject Concat Skip Equals Insert`.split(/\s+/)
  const { expression } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 2 }, fc.constantFrom(...values), tie('expression'))
    const types = fc.constantFrom('int', 'long', 'string', 'double', 'char', 'bool?', 'JToken', 'JObject', 'DateTime')
    return {
      expression: fc.oneof(
        fc
          .tuple(
            fc.oneof(fc.constantFrom(...targets), inner),
            fc.constantFrom(...members),
            fc.array(inner, { maxLength: 3 }),
          )
          .map(([target, member, args]) => `(${target}).${member}(${args})`),
        fc
          .tuple(inner, fc.constantFrom(...'+ - * / % < == ?? & |'.split(' ')), inner)
          .map(([a, op, b]) => `((${a}) ${op} (${b}))`),
        fc.tuple(types, inner).map(([type, value]) => `(${type})(${value})`),
        fc.tuple(inner, inner).map(([target, index]) => `(${target})[${index}]`),
      ),
    }
  })
  await fc.assert(
    fc.property(expression, (code) => givesResultOrClearError(`@(${code})`)),
    { seed: 8, numRuns: 4000 },
  )
  t.pass('for text, and for well-formed expressions of any types')
})

t.test('JSON passes through JToken unchanged', async (t) => {
  const passesThrough = (text) => {
    const written = evaluate('@(JToken.Parse(context).ToString(Formatting.None))', text)
    return JSON.stringify(JSON.parse(written)) === JSON.stringify(JSON.parse(text))
  }
  await fc.assert(fc.property(fc.json({ stringUnit: 'binary' }), passesThrough), { seed: 8, numRuns: 300 })
  t.pass('for any document')
})
