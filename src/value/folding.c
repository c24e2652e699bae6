#include "value/folding.h"

const wchar_t accent_rules[] =
    L"àáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ=a ḃḅḇ=b çćĉċčḉ=c ďḋḍḏḑḓ=d èéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ=e ḟ=f "
    L"ĝğġģǧǵḡ=g ĥȟḣḥḧḩḫẖ=h ìíîïĩīĭįǐȉȋḭḯỉị=i ĵǰ=j ķǩḱḳḵ=k ĺļľḷḹḻḽ=l ḿṁṃ=m ñńņňǹṅṇṉṋ=n "
    L"òóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợ=o ṕṗ=p ŕŗřȑȓṙṛṝṟ=r śŝşšșṡṣṥṧṩ=s ţťțṫṭṯṱẗ=t "
    L"ùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự=u ṽṿ=v ŵẁẃẅẇẉẘ=w ẋẍ=x ýÿŷȳẏẙỳỵỷỹ=y źżžẑẓẕ=z ǣǽ=æ ǿ=ø "
    L"ǯ=ʒ άἀἁἂἃἄἅἆἇὰᾀᾁᾂᾃᾄᾅᾆᾇᾰᾱᾲᾳᾴᾶᾷ=α έἐἑἒἓἔἕὲ=ε ήἠἡἢἣἤἥἦἧὴᾐᾑᾒᾓᾔᾕᾖᾗῂῃῄῆῇ=η ΐίϊἰἱἲἳἴἵἶἷὶῐῑῒῖῗ=ι "
    L"όὀὁὂὃὄὅὸ=ο ῤῥ=ρ ΰϋύὐὑὒὓὔὕὖὗὺῠῡῢῦῧ=υ ώὠὡὢὣὤὥὦὧὼᾠᾡᾢᾣᾤᾥᾦᾧῲῳῴῶῷ=ω ӑӓ=а ѓ=г ѐёӗ=е ӂӝ=ж ӟ=з "
    L"ѝӣӥ=и ќ=к ӧ=о ўӯӱӳ=у ӵ=ч ӹ=ы ӭ=э ї=і ѷ=ѵ ӛ=ә ӫ=ө ς=σ ſẛ=s µ=μ";

const wchar_t variant_rules[] =
    L"\u0958=\u0915 \u0959=\u0916 \u095A=\u0917 \u095B=\u091C \u095C=\u0921 \u095D=\u0922 "
    L"\u095E=\u092B \u095F=\u092F \u09DC=\u09A1 \u09DD=\u09A2 \u09DF=\u09AF "
    L"ß=ss œ=oe ĳ=ij ǆǳ=dz ǉ=lj ǌ=nj ﬀ=ff ﬁ=fi ﬂ=fl ﬃ=ffi ﬄ=ffl ﬅﬆ=st ª=a º=o ¹=1 ²=2 ³=3 ™=tm "
    L"№=no …=... ґ=г \u05DA=\u05DB \u05DD=\u05DE \u05DF=\u05E0 \u05E3=\u05E4 \u05E5=\u05E6 "
    L"あｧｱ=ぁ いｨｲ=ぃ うゔｩｳ=ぅ えｪｴ=ぇ おｫｵ=ぉ がゕｶ=か ぎｷ=き ぐｸ=く げゖｹ=け ごｺ=こ ざｻ=さ "
    L"じｼ=し ずｽ=す ぜｾ=せ ぞｿ=そ だﾀ=た ぢﾁ=ち つづｯﾂ=っ でﾃ=て どﾄ=と ﾅ=な ﾆ=に ﾇ=ぬ ﾈ=ね "
    L"ﾉ=の ばぱﾊ=は びぴﾋ=ひ ぶぷﾌ=ふ べぺﾍ=へ ぼぽﾎ=ほ ﾏ=ま ﾐ=み ﾑ=む ﾒ=め ﾓ=も やｬﾔ=ゃ "
    L"ゆｭﾕ=ゅ よｮﾖ=ょ ﾗ=ら ﾘ=り ﾙ=る ﾚ=れ ﾛ=ろ わﾜ=ゎ ｦ=を ﾝ=ん";

#define STROKES L"æǣǽ=ae ðđ=d øǿ=o ħ=h ŀł=l "
#define LATIN1_APART L"ŠšŽžŒŸµ"
#define OLD_CYRILLIC L"ѓїќўѷӑӓӗӛӝӟӥӧӫӭӱӳӵӹ"

static const struct folding unicode_900 = {NULL, STROKES, .reach = FOLDS_VARIANTS};
static const struct folding unicode_520 = {NULL, STROKES OLD_CYRILLIC, .reach = FOLDS_VARIANTS};
static const struct folding unicode_400 = {NULL, OLD_CYRILLIC, NULL, FOLDS_VARIANTS, true};
static const struct folding general = {NULL, L"ß=s ı=i", NULL, FOLDS_ACCENTS, true};
static const struct folding case_alone = {NULL, L"", .reach = FOLDS_CASE};
static const struct folding ascii_case_alone = {NULL, L"", .reach = FOLDS_ASCII_CASE};

/* Collations of the older character sets that fold more than case. */
static const struct folding legacy[] = {
    {"latin1_swedish_ci dec8_swedish_ci", L"å=[ äæ=\\ ö=] ü=y ð=d ÿ " LATIN1_APART,
     .reach = FOLDS_ACCENTS},
    {"latin1_danish_ci", L"äæ=[ öø=\\ å=] ü=y ð=d ÿ " LATIN1_APART, .reach = FOLDS_ACCENTS},
    {"latin1_german1_ci", L"ß=s æ=a ø=o ÿ " LATIN1_APART, .reach = FOLDS_ACCENTS},
    {"latin1_german2_ci", L"ß=ss ä=ae ö=oe ü=ue æ=\\ ð=d " LATIN1_APART, .reach = FOLDS_ACCENTS},
    {"latin1_general_ci", LATIN1_APART, .reach = FOLDS_CASE},
    {"latin1_spanish_ci", L"æ=a ð=d ø=o ñ " LATIN1_APART, .reach = FOLDS_ACCENTS},
    {"latin2_general_ci", L"âäă=á óąćčęńśšźżž", .reach = FOLDS_ACCENTS},
    {"latin2_croatian_ci cp1250_croatian_ci", L"ß=s ł=l ćčšž", .reach = FOLDS_ACCENTS},
    {"latin2_hungarian_ci", L"á=a é=e í=i ó=o ú=u ő=ö ű=ü", .reach = FOLDS_CASE},
    {"cp1250_general_ci", L"ß=s ł=l š=ś żž=ź ćč", .reach = FOLDS_ACCENTS},
    {"cp1250_polish_ci", L"ß=s đ=d óąćęńśźż", .reach = FOLDS_ACCENTS},
    {"cp1257_general_ci macce_general_ci macroman_general_ci", L"ß=s æ=a ø=o ł=l",
     .reach = FOLDS_ACCENTS},
    {"cp852_general_ci", L"đ=d ł=l ň=ń", .reach = FOLDS_ACCENTS},
    {"greek_general_ci keybcs2_general_ci", L"", .reach = FOLDS_ACCENTS},
    {"latin5_turkish_ci", L"ß=s æ=a ø=o ı=I çöüğş", "II", .reach = FOLDS_ACCENTS},
    {"swe7_swedish_ci", L"é=e ü=y", .reach = FOLDS_CASE},
};

static const struct folding languages[] = {
    {"croatian hr bs sr", .rules = L"ćčđšžǆǉǌ"},
    {"czech cs", .rules = L"čřšž"},
    {"danish da nb nn", .rules = L"å æ=ä øő=ö üű=y"},
    {"esperanto eo", .rules = L"ĉĝĥĵŝŭ"},
    {"estonian et", .rules = L"äõöüšž ż=ź"},
    {"german2 de", .rules = L"äæ=ae ö=oe ü=ue"},
    {"hungarian hu", .rules = L"ő=ö ű=ü"},
    {"icelandic is", .rules = L"áåéíðóúý æ=ä ø=ö"},
    {"latvian lv", .rules = L"čģķļņŗšž ÿŷ=ý"},
    {"lithuanian lt", L"čšž", .ascii_pairs = "yiYi"},
    {"polish pl", .rules = L"óąćęłńśźż"},
    {"roman la", L"úûüũūŭůűų=ù", .ascii_pairs = "jiJivuVu"},
    {"romanian ro", .rules = L"âîă ș=ş ț=ţ"},
    {"slovak sk", .rules = L"äôčšž"},
    {"slovenian sl", .rules = L"čšž"},
    {"spanish spanish2 es gl", .rules = L"ñ"},
    {"swedish sv", .rules = L"å æ=ä ø=ö ü=y"},
    {"turkish tr", L"ı=I çöüğş", .ascii_pairs = "II"},
    {"vietnamese vi", .rules = L"đ ầấẩẫậ=â ềếểễệ=ê ồốổỗộ=ô ằắẳẵặ=ă ờớởỡợ=ơ ừứửữự=ư"},
};

static bool list_has(const char *names, struct view name)
{
    for (size_t len; *names; names += len + (names[len] == ' ')) {
        len = strcspn(names, " ");
        if (view_equal((struct view){names, len}, name))
            return true;
    }
    return false;
}

static const struct folding *find_named(const struct folding *list, size_t count, struct view name)
{
    for (size_t i = 0; i < count; i++)
        if (list_has(list[i].names, name))
            return &list[i];
    return NULL;
}

const struct folding *folding_of_language(struct view word)
{
    return find_named(languages, ARRAY_LEN(languages), word);
}

const struct folding *folding_of_family(const char *collation)
{
    const struct folding *listed = find_named(legacy, ARRAY_LEN(legacy), view_of(collation));
    const struct charset *charset = charset_of_collation(view_of(collation));

    if (listed)
        return listed;
    if (!charset || strstr(collation, "_0900") || strstr(collation, "uca1400"))
        return &unicode_900;
    if (charset->kind == CHARSET_SINGLE_BYTE || strstr(collation, "gb18030_chinese"))
        return &case_alone;
    if (strstr(collation, "_520") || strstr(collation, "_myanmar"))
        return &unicode_520;
    if (charset->kind == CHARSET_MULTI_BYTE)
        return &ascii_case_alone;
    return strstr(collation, "_general") ? &general : &unicode_400;
}

uint32_t plain_variant(uint32_t code)
{
    /* Characters from `first` to `last` compare as those from `to` on; or as nothing, if it is 0.
     */
    static const struct {
        uint32_t first, last, to;
    } ranges[] = {
        {0x0000, 0x0008, 0},   {0x000E, 0x001F, 0},      {0x007F, 0x0084, 0},
        {0x0086, 0x009F, 0},   {0x00A0, 0x00A0, ' '},    {0x0300, 0x0362, 0},
        {0x0591, 0x05BD, 0},   {0x05C1, 0x05C2, 0},      {0x0640, 0x0640, 0},
        {0x064B, 0x0652, 0},   {0x093C, 0x093C, 0},      {0x09BC, 0x09BC, 0},
        {0x0A3C, 0x0A3C, 0},   {0x0E47, 0x0E4B, 0},      {0x2002, 0x2002, ' '},
        {0x2003, 0x2003, ' '}, {0x2009, 0x2009, ' '},    {0x200B, 0x200F, 0},
        {0x202A, 0x202E, 0},   {0x202F, 0x202F, ' '},    {0x2060, 0x2063, 0},
        {0x2074, 0x2079, '4'}, {0x20D0, 0x20EA, 0},      {0x2460, 0x2468, '1'},
        {0x24B6, 0x24CF, 'A'}, {0x24D0, 0x24E9, 'a'},    {0x3000, 0x3000, ' '},
        {0x3099, 0x309A, 0},   {0x30A1, 0x30F6, 0x3041}, {0xFE00, 0xFE0F, 0},
        {0xFEFF, 0xFEFF, 0},   {0xFF01, 0xFF5E, '!'},    {0xFF70, 0xFF70, 0x30FC},
        {0xFF9E, 0xFF9F, 0},
    };
    /* Where the ten digits of other scripts start. */
    static const uint16_t zeros[] = {0x0660, 0x06F0, 0x0966, 0x09E6, 0x0A66, 0x0AE6,
                                     0x0B66, 0x0BE6, 0x0C66, 0x0CE6, 0x0D66, 0x0E50,
                                     0x0ED0, 0x0F20, 0x1040, 0x17E0, 0x1810, 0x2080};

    for (size_t i = 0; i < ARRAY_LEN(zeros) && code >= zeros[i]; i++)
        if (code - zeros[i] < 10)
            return '0' + (code - zeros[i]);
    for (size_t i = 0; i < ARRAY_LEN(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].to ? ranges[i].to + (code - ranges[i].first) : 0;
    return code;
}
