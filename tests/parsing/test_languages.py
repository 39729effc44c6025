"""Each language's ways to write a function, and to say what class a receiver has."""

from support.parsing import check_methods


def test_java():
    source = """
        class Shop {
            Shop(Store store) { this.store = store; open(); }
            @Override
            public <T> int total(List<Item> items, int[] extra) {
                var log = new Log();
                for (Item item : items) { log.add(item.price(), store.tax()); }
                try (Reader in = open()) { in.read(); } catch (IOException e) { e.getCause(); }
                new Thread(new Runnable() { public void run() { unknown.call(); } }).start();
                return Math.max(this.store.size(), 0);
            }
            private Store store;
            static final Check POSITIVE = n -> n.isPositive();
            interface Till { void ring(); }
            record Line(Item item) { Line { item.check(); } }
        }
    """
    total = (
        "Log.new Item.price Store.tax Log.add Shop.open Reader.read IOException.getCause "
        "unknown.call Runnable.new Thread.new Thread.start Store.size Math.max"
    )
    expected = {
        "Shop.Shop": "Shop.open",
        "Shop.total": total,
        "Runnable.run": "unknown.call",
        "Shop.POSITIVE": "n.isPositive",
        "Till.ring": "",
        "Line.Line": "Item.check",
    }
    check_methods("Shop.java", source, expected)


def test_the_order_of_calls_follows_the_paper():
    source = """
        class A {
            void nested(C1 o1, C2 o2, C3 o3) { o1.m1(o2.m2(), o3.m3()); }
            void branch(C c) { if (c.s1()) { c.s2(); } else { c.s3(); } }
            void loop(C c) { while (c.s1()) { c.s2(); } new C(); }
            void reused() { { C x = null; x.a(); } { D x = null; x.a(); } }
        }
    """
    expected = {
        "A.nested": "C2.m2 C3.m3 C1.m1",
        "A.branch": "C.s1 C.s2 C.s3",
        "A.loop": "C.s1 C.s2 C.new",
        "A.reused": "C.a D.a",
    }
    check_methods("A.java", source, expected)


def test_python():
    source = """
        class Shop:
            def __init__(self, till: "Till"):
                self.store = db.Store()
                self.till = till

            @property
            async def total(self, cart: Optional[Cart] = None):
                def tax(n):
                    return cart.rate(n)
                with Lock() as lock:
                    lock.wait()
                self.till.ring(self.store.size(), os.path.join("a"))
                return self.close()

        double = lambda n: mul(n, 2)
    """
    expected = {
        "Shop.__init__": "Store.new",
        "Shop.total": "Cart.rate Lock.new Lock.wait Store.size path.join Till.ring Shop.close",
        "total.tax": "Cart.rate",
        "double": "mul",
    }
    check_methods("shop.py", source, expected)


def test_go():
    source = """
        package shop
        type Shop[T any] struct { store *db.Store }
        type Till interface { Ring() error }
        func (s *Shop[T]) Total(cart Cart) int {
            log, _ := NewLog()
            buf := &bytes.Buffer{}
            tax := func(n int) int { return cart.Rate(n) }
            log.Add(buf.Len(), s.store.Size())
            return tax(1)
        }
        var open = func() { os.Open("a") }
    """
    expected = {
        "Till.Ring": "",
        "Shop.Total": "NewLog Buffer.new Cart.Rate Buffer.Len Store.Size Log.Add tax",
        "Total.tax": "Cart.Rate",
        "open": "os.Open",
    }
    check_methods("shop.go", source, expected)


def test_javascript():
    source = """
        export class Shop {
          store = new Store();
          onClick = (event) => this.store.save(event);
          constructor() { this.log = new Log(); }
          static async *#items() { yield this.log.read(); }
          get size() { return [1].map((n) => n); }
        }
        export const Row = ({ id }) => <tr onClick={() => pick(id)} />;
        const Cell = React.memo(function Cell() { return <td />; });
        const doubled = numbers.map((n) => n * 2);
        const tools = { trim(s) { s.trim(); }, "to-upper": function () {}, pad: () => 1 };
        Cart.prototype.add = function (item) { this.grow(); };
        module.exports = function load() { function inner() {} };
        exports.save = async () => {};
        export default function () {}
    """
    expected = {
        "Shop.onClick": "Store.save",
        "Shop.constructor": "Log.new",
        "Shop.#items": "Log.read",
        "Shop.size": "map",
        "Row": "pick",
        "Cell": "React.memo",
        "tools.trim": "s.trim",
        "tools.to-upper": "",
        "tools.pad": "",
        "Cart.add": "Cart.grow",
        "load": "",
        "load.inner": "",
        "save": "",
        "default": "",
    }
    check_methods("shop.jsx", source, expected)


def test_typescript():
    source = """
        interface Till { ring(): void; count: number }
        export abstract class Shop<T> {
          private log: Log | null;
          constructor(private readonly store: Store<T>) {}
          abstract close(): void;
          find(id: string): T;
          find(id: number): T;
          @Cached()
          find(id: any, cart?: Cart): T { cart?.clear(); this.log!.add(); return this.store.get(id); }
          handle = async (request: Request): Promise<void> => { request.json(); };
        }
        export const View = <T,>(props: Props<T>) => <div>{props.render()}</div>;
    """
    expected = {
        "Till.ring": "",
        "Shop.constructor": "",
        "Shop.close": "",
        "Shop.find": "Cart.clear Log.add Store.get",
        "Shop.handle": "Request.json",
        "View": "Props.render",
    }
    check_methods("shop.tsx", source, expected)
    check_methods("cast.ts", "function f(a: A) { return <B>a.g(); }", {"f": "A.g"})


def test_php():
    source = r"""
        <?php
        class Shop {
            private ?Log $log;
            public function __construct(private \Db\Store $store) { $this->till = new Till(); }
            public static function total(Cart $cart) {
                $tax = fn($n) => $cart?->rate($n);
                $this->log->add($this->store->size(), strlen("a"));
                $this->till->ring();
                return (new Sum)->of(self::items(), Math::max());
            }
        }
        trait Opens { abstract function open(); }
        function helper() {}
    """
    total = "Cart.rate Store.size strlen Log.add Till.ring Sum.new Shop.items Math.max Sum.of"
    expected = {
        "Shop.__construct": "Till.new",
        "Shop.total": total,
        "total.tax": "Cart.rate",
        "Opens.open": "",
        "helper": "",
    }
    check_methods("Shop.php", source, expected)


def test_ruby():
    source = """
        module Sales
          class Shop
            def initialize
              @store = Db::Store.new
            end
            def self.open?(path) = File.exist?(path)
            private def total(cart)
              log = Log.new
              log.add @store.size
              cart.each { |item| puts item }
            end
            class << self
              def name=(name); end
            end
            define_method(:close) { flush 1 }
          end
          DOUBLE = ->(n) { n.times }
        end
    """
    expected = {
        "Shop.initialize": "Store.new",
        "Shop.open?": "File.exist?",
        "Shop.total": "Log.new Store.size Log.add puts cart.each",
        "Shop.name=": "",
        "Shop.close": "flush define_method",
        "Sales.DOUBLE": "n.times",
    }
    check_methods("shop.rb", source, expected)


def test_c():
    source = """
        struct shop { struct ops *ops; };
        int declared_only(void);
        static char **
        names(struct shop *shop)
        {
            LIST_FOREACH(item) {
                shop->ops->read(strlen("a"));
            }
        }
        void (*handler_for(int signal))(int) { return lookup(signal); }
    """
    check_methods("shop.c", source, {"names": "strlen ops.read", "handler_for": "lookup"})


def test_cpp():
    source = """
        namespace sales {
        class SHOP_API Shop : public Base {
        public:
            Shop() : size(0) { open(); }
            virtual void close() = 0;
            int declared_only();
            bool operator==(const Shop &other) const { return other.same(); }
            operator bool() const { return true; }
        private:
            std::unique_ptr<Store> store;
        };
        template <typename T>
        const T &Shop::total(Cart *cart) {
            Log log(1);
            auto till = new Till();
            auto tax = [&](int n) { return cart->rate(n); };
            log.add(store->size(), till->ring(), std::max<int>(1, 2));
        }
        Shop::~Shop() { this->close(); }
        }
    """
    expected = {
        "Shop.Shop": "open",
        "Shop.close": "",
        "Shop.operator==": "Shop.same",
        "Shop.operator bool": "",
        "Shop.total": "Log.new Till.new Cart.rate Store.size Till.ring std.max Log.add",
        "total.tax": "Cart.rate",
        "Shop.~Shop": "Shop.close",
    }
    check_methods("shop.cpp", source, expected)
    check_methods("shop.h", source, expected)


def test_csharp():
    source = """
        namespace Sales;
        public class Shop {
            private readonly Store store = new();
            public Log Log { get; set; }
            public int Size => store.Count<int>();
            public string Name { get { return Load(); } }
            public Shop() { Till till = new(); till.Ring(); }
            ~Shop() {}
            public static Shop operator +(Shop a, Shop b) => a.Merge(b);
            [HttpGet("a")]
            public async Task<int> Total(Cart cart) {
                int Tax(int n) => cart.Rate(n);
                var sum = new Sum();
                Log?.Add(this.store.Size());
                return sum.Of();
            }
        }
        interface ITill { void Ring(); }
    """
    expected = {
        "Shop.Size": "Store.Count",
        "Shop.Name": "Shop.Load",
        "Shop.Shop": "Till.new Till.Ring",
        "Shop.~Shop": "",
        "Shop.operator+": "Shop.Merge",
        "Shop.Total": "Cart.Rate Sum.new Store.Size Log.Add Sum.Of",
        "Total.Tax": "Cart.Rate",
        "ITill.Ring": "",
    }
    check_methods("Shop.cs", source, expected)


def test_rust():
    source = """
        struct Shop<T> { store: Arc<Store<T>> }
        trait Till { fn ring(&self); fn count(&self) -> u8 { 0 } }
        impl<T> Till for Shop<T> {
            #[inline]
            pub async fn total(&self, cart: &mut Cart) -> u8 {
                let mut log = Log::new();
                let tax = |n| cart.rate::<u8>(n);
                log.add(self.store.size());
                println!("a");
                Self::close()
            }
        }
        mod inner { fn helper() { Sum { n: 1 }; } }
    """
    expected = {
        "Till.ring": "",
        "Till.count": "",
        "Shop.total": "Log.new Cart.rate Store.size Log.add println Shop.close",
        "total.tax": "Cart.rate",
        "inner.helper": "Sum.new",
    }
    check_methods("shop.rs", source, expected)


def test_kotlin():
    source = """
        class Shop(private val store: Store) {
            private val log = Log()
            init { store.open() }
            constructor(n: Int) : this(Store()) { n.check() }
            val size: Int
                get() = store.size()
            @Synchronized
            suspend fun total(cart: Cart?): Int {
                fun tax(n: Int) = cart?.rate(n)
                log.add(this.store.size())
                return tax(1)
            }
            companion object {
                fun create() = Shop(1)
            }
        }
        interface Till {
            fun ring()
        }
        fun String.`trim all`() = trim()
        val double = { n: Int -> n.times(2) }
    """
    expected = {
        "Shop.init": "Store.open",
        "Shop.constructor": "Store.new Int.check",
        "Shop.size": "Store.size",
        "Shop.total": "Cart.rate Store.size Log.add tax",
        "total.tax": "Cart.rate",
        "Shop.create": "Shop.new",
        "Till.ring": "",
        "trim all": "trim",
        "double": "Int.times",
    }
    check_methods("Shop.kt", source, expected)


def test_kotlin_that_ends_inside_an_annotation_does_not_hang():
    check_methods("a.kt", "fun f() = 1\nval x = 1\n@Foo", {"f": ""})
