"""Notes filed one after another. Equal letters share a page, and "?" is asked about."""

import pytest
from shelf import Shelf

PEOPLE = """
a Priya is moving to the platform team
a Priya Raman gave the platform team a good talk on caching
b Priya Shah runs the bakery on our corner
? Priya has a cold
a priya raman's birthday is 3 March

a Dana Reyes just ran her first marathon
b Dana Whitlock is our new auditor
? Dana is moving in May
a Ms Reyes said the knee is fine now
b Whitlock prefers phone calls

a José García plays the cello
a jose garcia is off to Chile
a Lunch with Jose, he has a new puppy
a JOSÉ is allergic to cats

a Anita Patel is a cardiologist
a Dr. Patel recommended a book on sleep
b Raj Patel fixed our gate
a Anita's son got into Leeds
b Mr Patel has sold the van

a Mr Okoye keeps bees
b Mrs Okoye sings in a choir
a mr okoye lost a hive

a Jon likes sour beer
b John is learning Greek
c Joan has a new hip
d Sara moved to Leeds
e Sarah hates olives

a Mum wants a bird feeder for her birthday
a my mom is sleeping badly
b Dad has taken up bowls
a Mum's knee is better

a My sister Anna is training as a nurse
? Anna from accounting has twins
a Anna passed her exams

a Sam Lee from accounting is leaving
b Sam Ortiz, my neighbour, has a ladder we can borrow
a Sam from accounting had his leaving drinks
b my neighbor Sam is away in June
a Sam L. is starting at a bank
? Sam likes jazz

a Tom is vegetarian
? Met another Tom, he restores clocks
a Coffee with Tom Becker today, still vegetarian
a Tom's wife got a new job
b Tom's brother Karl is a vet
c Tom Okada teaches judo

a Elizabeth Okafor chairs the trust
a Liz Okafor is away until June
b Liz Brown has a new kiln

a Aunt Carol makes her own jam
a Carol is coming at Easter
b Uncle Pete was in the navy

a Jan van der Berg sails every weekend
a jan van der berg has sold the boat
b Anne-Marie is from Lille
c Anne collects stamps

a Will Turner is a blacksmith
a will said the forge is closing
b Mark is learning to weld
b Caught up with Mark Jensen, the welding goes well

a Marcus Webb is a product manager at Stripe
a Marcus, the PM from Stripe, wants to grab coffee
a Spoke to Marcus about pricing
b Marcus Webb Jr. starts college

a Dr Okonjo says my blood pressure is fine
a Doctor Okonjo is retiring
a Dr. Ada Okonjo will hand over to a locum

a Sarah mentioned she's looking for a new job
? Sarah from the design team had an interview at Figma
? Sarah Chen got the offer
a sarah starts on the 3rd

a Met Ngozi Adeyemi at the conference, she works on climate data
a Ngozi sent over her slides
a Had a call with Ngozi about the grant
b Tunde Adeyemi is her brother and a pilot
a ngozi's favourite tea is rooibos

a My dentist Dr. Lin is retiring
a Dr Lin recommends a softer brush
? Lin Wei from the Shanghai office visits in May

a Alex Kim is hiring two designers
b Alex Novak just had a baby
a Alex K. moved the interview
? alex wants to get lunch
b Coffee with Alex Novak, not sleeping much

a Grandma Rose turns 90 in June
a Grandma loves lemon cake
b Grandpa Joe still drives

a Siobhán O'Brien is moving to Cork
a siobhan o’brien found a flat
a Siobhan's dog is called Biscuit

a Maria works at Spotify
? Maria, my old colleague, is learning Greek
a Maria got promoted to director

a Aunt Mary is 80
? Mary from work is pregnant

a Wei Zhang works on compilers
? Zhang Wei is visiting in May

a Ben is a teacher
a Ben and Lucy are engaged
b Lucy wants a small wedding

a Professor Hartmann studies glaciers
a Prof. Hartmann is on leave
a Hartmann's lab has a vacancy

a 王芳下个月搬去上海
a 和王芳吃了午饭
b 王芳芳喜欢猫

a 田中さんは釣りが好き
? 田中太郎さんは大阪出身

a 田中太郎さんは大阪出身
a 田中さんは釣りが好き
b 田中花子さんは看護師

a Sarah loves climbing
? Sarah Klein from accounts starts Monday
? sarah klein starts monday
? Sarah K. is joining the board
? Sarah the plumber can come on Thursday
? my cousin Sarah is getting married
? Tom's wife Sarah is a vet
? Sarah in accounts needs the receipts
? Spoke to Sarah at Deloitte
? Sarah who fixes our boiler is retiring
? Coach Sarah moved practice to Tuesdays
? Met a woman called Sarah on the train
a Picked up Sarah from the station, she has a cold
a Lunch with Sarah at Nando's
a Sarah works at Google now
a Sarah Moss is climbing in Spain

a Ben Cole from the data team is leaving
? Ben from the design team had a baby
a Ben from work likes ale

a Marcus Webb is a product manager at Stripe
? Marcus, a manager at Acme, wants a demo

a Jo is moving to Leeds, her birthday is in May
? Jo Park is moving desks on her birthday

a Dr Patel is my GP
? Dr Patel the dentist is retiring

a Marcus is my new manager
a My boss Marcus hates long meetings

a Sofia from yoga is a pastry chef
a Sofia, the pastry chef, gave me a recipe

a Robert Lang is restoring a Land Rover
? Bob has a cold
a Bob got the Land Rover running
"""

PROJECTS = """
a Book: my grandfather's war
? Book: recipes from Goa
? Book dentist and optician
b Book a band
a Book: second chapter is done
a Book: more letters from my grandfather

a Kitchen renovation: get three quotes
a kitchen reno is two weeks behind
a The kitchen renovation needs a skip
a Picked the tiles for the kitchen
a Kitchen remodel budget is now 20k
a The kitchen cabinets arrive on Monday
b Bathroom renovation: strip the old tiles
b Renovating the bathroom is taking forever
? The renovation is over budget

a Greenhouse 1 needs new glass
b Greenhouse 2 needs a heater
a Greenhouse 1: glass ordered
b Planted tomatoes in greenhouse 2
c Greenhouse 3 foundations poured

a need to finish the Q1 report
b Start on the Q2 report
a Q1 report: charts are done
a Sent the draft of the Q1 sales report to Tom
b still no numbers for the report for Q2

a Website redesign kicked off today
a Homepage mockups for the website redesign are approved
a Redesigning the site is slower than I hoped
a Website: copy is done
b Launch the mobile app by June
b mobile app beta has 40 testers
b App launch pushed back a week

a Acme website redesign: wireframes first
b Bakery website redesign: waiting on photos
a Acme signed off the wireframes
? website redesign is late

a Planning a trip to Japan in the autumn
a Japan trip: flights booked
b Planning a trip to Peru
a Booked the ryokan for Japan

a Training for the Berlin marathon
a marathon training week 6, long run done
a Berlin marathon: hotel booked

a Build a garden shed
a The shed roof is on
b Garden irrigation: lay the drip line
a garden shed needs a door

a Tax return 2026: gather receipts
b Tax return 2027: open a folder
a The 2026 tax return is with the accountant

a Migrate the billing database to Postgres
a Billing database migration: dry run passed
a the billing migration is blocked on legal

a Writing my thesis, chapter 2 drafted
a Thesis: supervisor wants a new outline
a Finished chapter 3 of the thesis

a Learn Spanish before the summer
b Learn Python for data work
a Spanish lessons are going well, unit 7 done

a Project Falcon: kickoff next week
b Project Heron: hire a designer
a Falcon is slipping by a month

a Plan Mum's 70th birthday party
a Venue booked for Mum's 70th
b Plan Dad's retirement party

a Set up a home office in the spare room
a Home office: desk arrives next week
a Ordered a monitor arm for the home office
? Office move is planned for June

a Hire a senior backend engineer
a Backend engineer hiring: three candidates in the final round
b Hire a product designer

a Build a personal website with a blog
a Picked a static site generator for my personal website
a personal site: bought the domain
b Redesign the company website

a Half marathon training plan, 12 weeks
a Ran 14k today as part of half marathon training
a half-marathon prep is going fine

a Organise the team offsite in Lisbon
a Offsite venue is confirmed
a Need to book flights for the Lisbon offsite

a Start a vegetable garden this spring
a Veggie garden: built two raised beds
a The vegetable garden needs more compost
b Build a garden pond

a CRM migration to HubSpot
a Exported all contacts for the CRM migration
b Email migration to Google Workspace
a The HubSpot migration is nearly done

a Write a children's book about a fox
a Found an illustrator for the children's book
b Start a book club at work

a Website redesign for Acme starts in May
b Website redesign for Bolt is on hold
a The Acme site needs a new logo

a Kitchen renovation: cabinets ordered
b Bathroom renovation should start after the kitchen
c Start a podcast about the kitchen of my childhood
a The electrician is coming to wire the kitchen

a We're redoing the back garden this spring, starting with the fence
a Garden: fence panels delivered
a back garden makeover is half done
b Front garden needs a new hedge

a I want to build a personal finance dashboard, first step is exporting the bank data
a finance dashboard now imports CSV files
a Added charts to the dashboard
b Sales dashboard for the team needs a spec

a Working on the grant proposal for the arts council
a Grant proposal budget section is drafted
a Submitted the arts council grant

a Onboarding revamp: interview five new hires
a Finished the interviews for the onboarding redesign
b Checkout redesign: sketch the new flow

a Preparing my conference talk on caching
a Slides for the conference talk are half done
a conference talk rehearsal went long

a Restore the old Vespa, engine first
a Vespa engine is back from the shop
a Found a seat for the vespa

a Annual report: collect figures from each team
b Q3 report: collect figures from each team
? The report is with the printers

a Roof repair: scaffold is up
b Cabin build is done for the year, we pick up with the roof in May
c Bar exam prep is on track
d Bar mitzvah prep is on track

a Logo redesign: collect examples
a Need to plan the logo redesign budget
? Zentrix logo redesign starts in May

a Q1 budget review
b Q1 hiring plan
c Q2 budget review
b The Q1 hiring plan needs sign-off

a Wedding planning: shortlist venues
a Booked a photographer for the wedding
a wedding invitations went out

a Wedding planning
b Wedding quilt
a Wedding guest list is at 120
b Finished piecing the quilt top

a Wedding planning: we need a venue
b Making a wedding quilt for Jo, twelve blocks cut so far

a Kitchen renovation
b Kitchen herb garden on the windowsill

a Marathon training
b Marathon fundraiser for the hospice

a Website redesign: wireframes done
b Website accessibility audit: 40 issues logged
? Website chatbot: picked a vendor

a House hunt: shortlisting areas
? House painting: hallway first

a Japan trip
a Japan itinerary: 3 nights Kyoto, 4 Tokyo
b Japan photo book

a Wedding
b Wedding quilt

a Product launch
b Product roadmap for next year

a redesign the company website
a website redesign needs new copy

a Planning the Japan trip for October
? Putting together a photo book of Japan, 60 pages to lay out

a Garden redesign: sketch the layout
? I want to set up garden irrigation this spring
b Need to build a garden office, starting with the foundations

a Working on the mobile app launch, beta first
? Mobile app redesign starts after the launch

a Redesigning the company website, wireframes first
a The new site is nearly ready

a Migrating our billing system to Stripe
a Billing migration is in testing

a Office move
b Office Christmas party

a Tax return 2025
a Gathered all the P60s for the tax return

a Podcast launch
a Recorded the first two podcast episodes, editing next

a Camper van conversion
a Van insulation is finished, wiring next

a Convert the garage into a studio
a Garage conversion: planning permission granted
b Loft conversion quotes are in

a Reforma de la cocina: pedir presupuestos
a La reforma de la cocina va con retraso
b La reforma del baño empieza en mayo

a Dad's care
b Dad's car
c Mum's car: find a buyer
a Caring for Dad: the agency starts in May
? my car needs new tyres

a Garden plan
b Garden plane
c Birthday present for Jo
d Birthday presentation for Jo

a Visa application: gather documents
b Mum's visa application: get photos
a Visa application: biometrics booked

a Renovating the kitchen at Mum's, cabinets first
b Kitchen renovation for the Leeds flat: get quotes

a Kitchen renovation: get three quotes
a Met the builder about the kitchen renovation at Wickes
a this week's kitchen renovation job is the floor

a House hunt: viewing three places in Leeds
a House hunt in Leeds is slow
? House hunt in York is slow

a Garden redesign: sketch the layout
? Garden shed is half built, roof next

a Kitchen renovation is underway
? Kitchen table restoration is underway, sanding next
a The kitchen worktops came

a Marathon training: week 3
? Marathon fundraising is at 400, need to email work

a Cookbook: testing recipes
? Working on the cookbook website, domain bought

a Paint the bedroom
? Paint the spare bedroom

a Sales report for March
b Sales report for April

a Marathon training
? Half marathon training

a Learn piano: scales every day
b Sell the piano: take photos

a 阳台改造正式开工
a 阳台改造 地板铺好了
b 厨房改造 还在报价
"""

IDEAS = """
a An app that reminds you to water your plants
a App to remind people to water plants
b An app that reminds you to call your parents

a A tool library for the neighbourhood
a Neighborhood tool library, with a deposit
a More on the tool library idea: lend ladders too
b A seed library for the neighbourhood

a Podcast about local history
b Podcast about local food
a What about a local history podcast?

a What if we rented umbrellas at train stations?
a Umbrella rental at train stations

a A browser extension that summarises long emails
a Browser extension to summarize emails, could use a local model
b A browser extension that blocks recipe preambles

a Subscription box for left-handed people
a what about a left-handed subscription box
b Subscription box for new parents

a An app that swaps houseplant cuttings between neighbours
a the cuttings swap app could have a map
b Subscription box for houseplants
b Another thought on the houseplant subscription: include care cards

a Seed library
? A board game about running a seed library
a Seed library, with a map of who has what

a A podcast about a dog walking app
? Dog walking app

a Solar charger
? Solar charger repair workshops

a Book. Moss history
? Book. Goan recipes
? Book
a Book: moss history

a Rent out the garage
? Rent a garage

a Board game about beekeeping
a Beekeeping board game could have a swarm mechanic
b Card game about beekeeping

a 雨水收集
b Новый сад
c 🌱🌱
d CON
e ../../x
f 🌻
a 雨水收集
"""

TASKS = """
a Call the dentist
a remind me to call dentist
b Call the doctor
c Call the dentist about the invoice

a Turn on the outside tap
b Turn off the outside tap
c Pay invoice 1041
d Pay invoice 1042
e Pay Tom for Ann
f Pay Ann for Tom
g Take vitamin A
h Take vitamin
i Email Jo Adams
j Email Jo Adam

a Book. Flights to Rome
? Book. Hotel in Rome
a Book. Rome flights

a Call the vet. The cat
? Call the vet. The invoice

a Call the bank, they blocked my card
? Call the bank, I need a mortgage statement
"""


def threads(destination, text):
    for block in text.strip().split("\n\n"):
        yield pytest.param(destination, [line.split(" ", 1) for line in block.splitlines()], id=block[2:30])


@pytest.mark.parametrize(
    ("destination", "thread"),
    [
        *threads("people", PEOPLE),
        *threads("projects", PROJECTS),
        *threads("ideas", IDEAS),
        *threads("admin", TASKS),
    ],
)
def test_each_note_lands_on_its_page(destination, thread):
    shelf = Shelf()
    landed = [(shelf.file(destination, text), text) for _, text in thread]
    assert [["?" if at is None else chr(ord("a") + at), text] for at, text in landed] == thread
