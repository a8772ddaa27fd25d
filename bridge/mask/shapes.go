package mask

import (
	"regexp"
	"slices"
	"strings"
)

// argument is a password as one word of a command, with the quotes around it left out.
const argument = `(?:'([^']+)'|"([^"]+)"|([^\s'";&|<>()]+))`

// shape is a secret that its own form or its place gives away.
type shape struct {
	// Regular expressions are slow on long text, so the pattern is tried only where one
	// of these words appears, in any letter case.
	hints string
	// Whichever group matches is the secret.
	pattern func() *regexp.Regexp
}

func (s shape) hinted(lower string) bool { return containsAny(lower, strings.Fields(s.hints)...) }

func (s shape) find(text string) (found []secret) {
	for _, match := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
		for group := match[2:]; len(group) > 0; group = group[2:] {
			if group[0] >= 0 {
				found = append(found, literalPart(text, group[0], group[1]))
			}
		}
	}
	return found
}

// shapesIn returns the shapes that text may hold.
func shapesIn(text string) []shape {
	lower := strings.ToLower(text)
	return slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool { return !s.hinted(lower) })
}

var shapes = []shape{
	{"authorization", pattern(`(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:bearer|basic|token|bot|apikey) +([\w.~+/=:-]+)`)},
	{"bearer", pattern(`(?i)\bbearer +([\w.~+/=-]{20,}|[\w.~+/=-]{5,}\d[\w.~+/=-]*)`)},
	{"cookie", pattern(`=([\w.%+/-]{16,}=*)`)},
	{"://", pattern(`://(?:[^\s:/'"]*:([^\s/'"]+)|([A-Za-z0-9]{24,}))@`)},
	{"@tcp(", pattern(`\w:([^\s:'"]+)@tcp\(`)}, // MySQL, from Go.
	{"curl", pattern(`curl.*? (?:-[sSfLkiv]*u ?|--user[ =])(?:'[^':%]*:([^']+)'|"[^":%]*:([^"]+)"|[^\s:'"%]*:` + argument + `)`)},
	{"curl", pattern(` -b ['"]?\w+=([\w.%+/-]{16,}=*)`)},
	{"mysql mariadb", pattern(`(?:mysql|mariadb)[^;&|]*? -p(?:(?:rint0?|erm|ath|rune)\b|` + argument + `)`)}, // The four words are find's.
	{"sshpass login twine", pattern(`(?:sshpass|(?:(?:docker|podman|az|oc|cf|registry) login|twine upload)[^;&|]*?) -p ?` + argument)},
	{"mongo", pattern(`mongo(?:sh|dump|restore|import|export)\b[^;&|]*? -p ?` + argument)},
	{"sqlcmd", pattern(`sqlcmd[^;&|]*? -P ?` + argument)},
	{"pass", pattern(` -(?:pass(?:in|out|word)? pass:|[\w-]*(?:store|key|require)pass )` + argument)},
	{"secret", pattern(`secret set [^;&|]*?(?: -b ?| --body[ =]| --value[ =])` + argument)},
	{"--secret-string", pattern(`--secret-string[ =]` + argument)},
	{"securestring", pattern(` --value[ =]` + argument)},
	{"secret", pattern(`--from-literal[ =]['"]?[\w.-]+=` + argument)},
	{"echo printf", pattern(`(?:echo|printf)(?: -n| ['"]?%s['"]?)? ` + argument +
		` *\| *(?:sudo -S|(?:docker|podman|helm registry|gh auth) login|(?:gh|(?:npx )?wrangler) secret|vercel env add)\b`)},
	{"password", pattern("(?i)password `([^`\\s]{4,}\\d[^`\\s]*)`")},
	{"密码 密钥", pattern("(?:密码|密钥)\\**[:：是为][:：* `]*([\\w@#%!+/=-]{4,}\\d[\\w@#%!+/=-]*)")},
	{"vault", pattern(`vault login ([\w.][\w.-]{7,})(?:\s|$)`)},
	{"machine", pattern(`\bmachine \S+\s+login \S+\s+password (\S+)`)}, // netrc.
	{"chpasswd", pattern(`echo ['"]?[\w-]+:([^\s'"]+)['"]? *\| *(?:sudo )?chpasswd`)},
	{"auth=(", pattern(`auth=\(['"][^'"]*['"], *['"]([^'"]+)['"]\)`)},
	{"appid=", pattern(`[?&]appid=(\w{20,})`)},
	{"redis-cli", pattern(`redis-cli[^;&|]*? -a ` + argument)},
	{"identified", pattern(`(?i)identified (?:with \w+ )?by '([^']+)'`)},
	{"hooks", pattern(`(?:hooks\.slack\.com/\w+/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+)/([\w-]{16,})`)},
	{":aa", pattern(`\d{6,}:(AA[\w-]{30,})`)}, // A Telegram bot.
	{"eyj", pattern(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)},
	{"akia asia aiza ya29.", pattern(`\b(A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,})`)},
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", pattern(`\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,})`)},
	{"xox xapp-", pattern(`\b((?:xox[a-z]|xapp)-\d[\w-]{10,})`)},
	{"sk- k_live_ k_test_ whsec_", pattern(`\b(sk-(?:ant-|proj-)[\w-]{16,}|sk-[\w-]*\w{20,}[\w-]*|[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{20,})`)},
	{"npm_ hf_ pypi- sg. dop_v1_ hvs. age-secret-key-", pattern(
		`\b((?:npm|hf|dop_v1)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|AGE-SECRET-KEY-\w{20,})`)},
}

const valueField = `,?[-+\s]*"?value"?: *` + argument

// listedVariable has its name and its value in two fields, often on two lines, as in Kubernetes. A diff gives the value twice.
var listedVariable = shape{pattern: pattern(`name"?: *"?\w*(?:PASSWORD|SECRET|TOKEN|_KEY|_PASS)"?` + valueField + `(?:` + valueField + `)?`)}

func findInLine(line string, shapes []shape, env bool) (found []secret) {
	lower := strings.ToLower(line)
	for _, shape := range shapes {
		if shape.hinted(lower) {
			found = append(found, shape.find(line)...)
		}
	}
	if containsAny(lower, "pass", "pw", "secret", "token", "key", "credential", "auth", "sig") {
		found = append(found, namedValues(line)...)
	}
	if env {
		found = append(found, variables(line)...)
	}
	return found
}

// keyBreak parts the lines of a key, which may be in a diff, in a JSON string or on one line.
const keyBreak = `(?:\s|\n-|\\+[rn])+`

// privateKey takes only base64, so that no command can be tucked between the key's two ends.
var privateKey = pattern(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:` + keyBreak + `\+?[\w-]+: [^\n\\]*)*(?:\n\+)*` + keyBreak +
	`([\w+/=]{16,}(?:` + keyBreak + `[\w+/=]{16,})*)(?:((?:` + keyBreak + `[\w+/=]+){1,2}?)` + keyBreak + `\+?-----END)?`)

func privateKeys(text string) (found []secret) {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	for _, match := range privateKey().FindAllStringSubmatchIndex(text, -1) {
		start := match[2]
		if match[0] > 0 && text[match[0]-1] == '+' && text[start] == '+' {
			start++ // The mark of a diff's line.
		}
		found = append(found, secret{start: start, end: max(match[3], match[5])})
	}
	return found
}
