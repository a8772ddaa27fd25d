package tex

import "strings"

// The tables of commands. Each entry is name=value, with a space on both sides.
// As constants they cost nothing when the program starts.
const (
	italics = ` alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι kappa=κ ` +
		`lambda=λ mu=μ nu=ν xi=ξ pi=π varpi=ϖ rho=ρ varrho=ϱ sigma=σ varsigma=ς tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ ` +
		`psi=ψ omega=ω ell=ℓ hbar=ℏ partial=∂ imath=ı jmath=ȷ `
	uprights = ` Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ Psi=Ψ Omega=Ω infty=∞ nabla=∇ ` +
		`emptyset=∅ varnothing=∅ aleph=ℵ Re=ℜ Im=ℑ top=⊤ bot=⊥ angle=∠ triangle=△ square=□ checkmark=✓ degree=° ` +
		`prime=′ dagger=† dots=… ldots=… cdots=⋯ vdots=⋮ ddots=⋱ backslash=\ $=$ %=% &=& #=# _=_ `
	operators = ` pm=± mp=∓ times=× div=÷ cdot=⋅ ast=∗ star=⋆ circ=∘ bullet=∙ oplus=⊕ ominus=⊖ otimes=⊗ odot=⊙ cup=∪ ` +
		`cap=∩ setminus=∖ wedge=∧ land=∧ vee=∨ lor=∨ neg=¬ lnot=¬ forall=∀ exists=∃ nexists=∄ le=≤ leq=≤ ge=≥ geq=≥ ` +
		`leqslant=⩽ geqslant=⩾ lt=< gt=> ne=≠ neq=≠ ll=≪ gg=≫ approx=≈ sim=∼ simeq=≃ cong=≅ equiv=≡ propto=∝ ` +
		`lesssim=≲ gtrsim=≳ prec=≺ succ=≻ preceq=⪯ succeq=⪰ coloneqq=≔ triangleq=≜ in=∈ notin=∉ ni=∋ subset=⊂ supset=⊃ ` +
		`subseteq=⊆ supseteq=⊇ mid=∣ nmid=∤ parallel=∥ perp=⟂ vdash=⊢ models=⊨ therefore=∴ because=∵ colon=: ` +
		`bmod=mod mod=mod `
	arrows = ` to=→ rightarrow=→ gets=← leftarrow=← leftrightarrow=↔ Rightarrow=⇒ Leftarrow=⇐ Leftrightarrow=⇔ ` +
		`implies=⟹ impliedby=⟸ iff=⟺ mapsto=↦ longrightarrow=⟶ longleftarrow=⟵ Longrightarrow=⟹ uparrow=↑ downarrow=↓ `
	brackets = ` {={ }=} lbrace={ rbrace=} lbrack=[ rbrack=] langle=⟨ rangle=⟩ lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉ ` +
		`vert=| lvert=| rvert=| |=‖ Vert=‖ lVert=‖ rVert=‖ `
	sums      = ` sum=∑ prod=∏ coprod=∐ bigcup=⋃ bigcap=⋂ bigvee=⋁ bigwedge=⋀ bigoplus=⨁ bigotimes=⨂ `
	integrals = ` int=∫ iint=∬ iiint=∭ oint=∮ `
	spaces    = ` ,=0.167em :=0.222em ;=0.278em !=0em ~=0.333em quad=1em qquad=2em `

	accents      = ` hat=^ bar=¯ vec=→ dot=˙ ddot=¨ tilde=~ check=ˇ breve=˘ acute=´ `
	wideAccents  = ` widehat=^ widetilde=~ overrightarrow=→ `
	bracketSizes = ` big=1.2em Big=1.8em bigg=2.4em Bigg=3em `

	functions = ` sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg arg deg dim hom ker `
	// limitFunctions take their subscript below them.
	limitFunctions = ` lim liminf limsup max min sup inf det gcd Pr argmax argmin `
)

func lookUp(table, name string) (value string, ok bool) {
	_, after, ok := strings.Cut(table, " "+name+"=")
	value, _, _ = strings.Cut(after, " ")
	return value, ok
}

// symbol returns the atom for a command that takes no argument.
func symbol(name string) (atom, bool) {
	if name == " " || name == "\n" {
		name = "~"
	}
	for _, kind := range [...]struct{ table, tag string }{
		{italics, "mi"},
		{uprights, `mi mathvariant="normal"`},
		{operators, "mo"},
		{arrows, `mo stretchy="false"`},
		{integrals, "mo"},
		{sums, "mo"},
	} {
		if sign, ok := lookUp(kind.table, name); ok {
			return atom{markup: leaf(kind.tag, sign), limits: kind.table == sums}, true
		}
	}
	if sign, ok := lookUp(brackets, name); ok {
		return atom{markup: operator(sign)}, true
	}
	if width, ok := lookUp(spaces, name); ok {
		return atom{markup: element(`mspace width="` + width + `"`)}, true
	}
	limits := strings.Contains(limitFunctions, " "+name+" ")
	return function(name, limits), limits || strings.Contains(functions, " "+name+" ")
}

func function(name string, limits bool) atom {
	tag := `mi mathvariant="normal"`
	if limits {
		tag = `mo movablelimits="true" lspace="0" rspace="0"`
	}
	return atom{markup: leaf(tag, name), limits: limits, function: true}
}

// font is an alphabet of Unicode's mathematical letters, which is how MathML Core
// has bold, script and the rest. The zero font is the usual italic.
type font struct {
	upright bool
	// capitalA and zero start the font's 52 letters and its digits. Either may be 0 for none.
	capitalA, zero rune
	// older pairs letters with the forms that Unicode had before the alphabet, which has holes for them.
	older string
}

var fonts = map[string]font{
	"mathit":     {},
	"mathrm":     {upright: true},
	"mathbf":     {upright: true, capitalA: '𝐀', zero: '𝟎'},
	"boldsymbol": {capitalA: '𝑨', zero: '𝟎'},
	"bm":         {capitalA: '𝑨', zero: '𝟎'},
	"mathsf":     {capitalA: '𝖠', zero: '𝟢'},
	"mathtt":     {capitalA: '𝙰', zero: '𝟶'},
	"mathbb":     {capitalA: '𝔸', zero: '𝟘', older: "CℂHℍNℕPℙQℚRℝZℤ"},
	"mathcal":    {capitalA: '𝒜', older: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"},
	"mathscr":    {capitalA: '𝒜', older: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"},
	"mathfrak":   {capitalA: '𝔄', older: "CℭHℌIℑRℜZℨ"},
}

func (f font) apply(r rune) rune {
	switch {
	case isDigit(r) && f.zero != 0:
		return f.zero + r - '0'
	case !isLetter(r) || f.capitalA == 0:
		return r
	}
	if _, after, ok := strings.Cut(f.older, string(r)); ok {
		return []rune(after)[0]
	}
	if r >= 'a' {
		return f.capitalA + 26 + r - 'a'
	}
	return f.capitalA + r - 'A'
}

func (f font) letter(r rune) string {
	if f.upright {
		return leaf(`mi mathvariant="normal"`, string(f.apply(r)))
	}
	return leaf("mi", string(f.apply(r)))
}
