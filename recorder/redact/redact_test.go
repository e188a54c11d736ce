package redact

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
)

// random is made up. Keys are built from it, so that no scanner takes this file for a leak.
const random = "Zq7Lm2Xv9Kp4Tn8Wc3Yb6Hd1Rf5Gs0JuEaIo"

// In each of these, «» encloses what must go.
var secrets = []string{
	"«ghp_" + random + "»",
	"«github_pat_11" + random + "_" + random + "»",
	"key «sk-ant-api03-" + random + "-AA».",
	"«sk-proj-" + strings.ToLower(random) + "»",
	"«sk_live_" + random + "»",
	"«xoxb-1234567890-" + random + "»",
	"«AKIA" + "ZQ7LM2XV9KP4TN8W»",
	"?key=«AIza" + random + "»&alt=json",
	"«glpat-" + random + "» «npm_" + random + "» «hf_" + random + "»",
	"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random + "»",
	`line\n«ghp_` + random + `»\nnext`,
	"token%3D«ghp_" + random + "»",
	"\x1b[32m«ghp_" + random + "»\x1b[0m",
	"curl -H 'Authorization: Bearer «" + random + "»' host",
	"authorization: basic «dXNlcjpwYXNzd29yZA==»",
	"send Bearer «" + random + "» with it",
	"postgres://app:«hunter2»@db:5432/app",
	"redis://:«p@ss»@cache",
	"DB_PASSWORD=«correct9horse»\nPORT=5432",
	"export SERVICE_TOKEN='«" + random + "»'",
	"aws_secret_access_key = «" + random + "/+x»",
	`{"client_secret": "«` + random + `»", "id": 1}`,
	`{\"apiKey\":\"«` + random + `»\"}`,
	"-----BEGIN RSA PRIVATE KEY-----\n«" + random + "\n" + random + "\nAb==»\n-----END RSA PRIVATE KEY-----\nafter",
	"1\t-----BEGIN PRIVATE KEY-----\n2\t«" + random + "\n3\t" + random + "»\n(cut short here)",
	`"-----BEGIN PRIVATE KEY-----\n«` + random + `\n` + random + `»\n-----END PRIVATE KEY-----\n"`,
	"deploy --token «" + random + "» --password='«correct9horse»' --api-key=«" + random + "»",
	"curl -s -u admin:«hunter» https://host", "git clone https://«" + random + "»@host/repo",
	"https://host/f?token=«" + random + "»&a=1&X-Amz-Signature=«" + random + "»",
	"Cookie: theme=dark; session=«" + random + "; csrf=" + random + "»; lang=en", "set-cookie: sid=«" + random + "»; HttpOnly",
	"STRIPE_KEY=«" + random + "»\nDB_PASS=«correct9horse»\nSECRET_KEY_BASE=«" + random + "»",
	"'password' => '«correct9horse»'", `password := "«correct9horse»"`, "client-key-data: «" + random + "==»",
	`{"token": "«` + random + `»"}`, "token: «" + random + "»",
	"Server=db;Uid=app;Pwd=«correct9horse»;", "<password>«correct9horse»</password>", "id_token=«" + random + "»",
	`{"auths": {"host": {"auth": "«` + random + `»"}}}`,
	"é 😀 «ghp_" + random + "» 中",
}

var innocents = []string{
	`{"max_tokens": 4096, "nextPageToken": "` + random + `", "token": "identifier2", "sort_key": "` + random + `"}`,
	`{"token": "0x` + random + `"}`,
	"NEXT_PAGE_TOKEN=" + random, "PUBLIC_KEY=" + random, "CACHE_KEY=build-linux-v2", "?page_token=" + random, "first_pass=attempt12",
	"login --password-stdin --token $TOKEN --secret id=npm2", "docker run -u 1000:1000 app", `curl -u "me:$TOKEN" host`, "Cookie: theme=dark; lang=en",
	"task-list-item-checkbox-container-large", "sk-fading-circle-spinner-large",
	"the bearer of bad news, and Bearer authentication",
	"Authorization: Bearer ${API_TOKEN}", "Authorization: Bearer <token>", "Authorization: Bearer YOUR_ACCESS_TOKEN",
	"https://example.com:8080/a@b", "ssh://git@example.com/repo", "postgres://app:${PASSWORD}@db",
	"password = sha256sum(input)", "apiKey: config.v2.apiKey", `"password": "Enter at least 8 characters"`,
	"-----BEGIN CERTIFICATE-----\n" + random + "\n-----END CERTIFICATE-----",
	`if strings.HasPrefix(pem, "-----BEGIN PRIVATE KEY-----") { return nil }`,
	"886ae81af77709e8580012add501da1b7b866b9c 123e4567-e89b-12d3-a456-426614174000",
}

func unmark(marked string) (text, redacted string) {
	for {
		before, rest, ok := strings.Cut(marked, "«")
		if text, redacted = text+before, redacted+before; !ok {
			return text, redacted
		}
		var secret string
		secret, marked, _ = strings.Cut(rest, "»")
		text, redacted = text+secret, redacted+Mark
	}
}

func TestShapes(t *testing.T) {
	for _, marked := range append(secrets, innocents...) {
		text, want := unmark(marked)
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
		if again := Text(want); again != want {
			t.Errorf("redacting twice gave %q, want %q", again, want)
		}
		frame := func(text string) string {
			return `{"n": 1.10, "id":9007199254740993,"text":` + string(jsontree.Quote(text)) + ` }`
		}
		if got := string(JSON([]byte(frame(text)))); got != frame(want) {
			t.Errorf("JSON gave %s, want %s", got, frame(want))
		}
	}
}

func TestJSON(t *testing.T) {
	for _, marked := range []string{
		`["\u00e9\ud83d\ude00\ud800 «\u0067hp_` + random + `» \/"]`,
		`{"url":"https:\/\/me:«s3\u0026cret»@host\/"}`,
		`{"token":"«` + random + `»"}`,
		`{"password" : "«correct9horse»","Authorization":"«Basic dXNlcjpwYXNz»"}`,
		`{"max_tokens":"12345678a","nextPageToken":"` + random + `","required":["password","another1value"]}`,
	} {
		data, want := unmark(marked)
		if got := string(JSON([]byte(data))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretVariables(t *testing.T) {
	r := New([]string{
		`SHOP_API_KEY=plain "words"/here`, "PGPASSWORD=swordfish", "SHORT_TOKEN=on",
		"MAX_TOKENS=100000", "PWD=/home/me", "SSH_AUTH_SOCK=/run/agent", "TOKEN_FILE=/etc/token", "GIT_AUTHOR_NAME=Somebody",
	})
	data, want := unmark(`["«plain \"words\"\/here»","?q=«plain+%22words%22%2Fhere»","a«swordfish»b","on 100000 /home/me /run/agent /etc/token Somebody"]`)
	if got := string(r.JSON([]byte(data))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJSONAgreesWithText(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(innocents), rapid.Map(rapid.SampledFrom(secrets), func(marked string) string {
		text, _ := unmark(marked)
		return text
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), " ")
		if got := jsontree.Unquote(JSON(jsontree.Quote(text))); got != Text(text) {
			t.Fatalf("JSON gave %q, and Text %q", got, Text(text))
		}
	})
}

func FuzzRedact(f *testing.F) {
	for _, marked := range secrets {
		text, _ := unmark(marked)
		f.Add([]byte(jsontree.Quote(text)))
	}
	r := Redactor{}.With("sword\"fïsh")
	f.Fuzz(func(t *testing.T, data []byte) {
		r.Text(string(data))
		if out := r.JSON(data); jsontext.Value(data).IsValid(jsontree.Lenient) && !jsontext.Value(out).IsValid(jsontree.Lenient) {
			t.Fatalf("%s became %s", data, out)
		}
	})
}

// BenchmarkJSON includes texts that are nothing but keywords, which must stay linear.
func BenchmarkJSON(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":  "The quick brown fox jumps over the lazy dog, and \"counts\" 1,024 tokens.\n",
		"sk":     "sk-",
		"jwt":    "-eyJ",
		"url":    "://a",
		"pem":    "-----BEGIN PRIVATE KEY-----",
		"assign": "secret=",
	} {
		data := jsontree.Quote(strings.Repeat(unit, 1<<20/len(unit)))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				JSON(data)
			}
		})
	}
}
